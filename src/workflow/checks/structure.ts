import type { Place } from "../language/key.ts";
import type { Report } from "../language/report.ts";
import { STEP_TYPE_NAMES, STEP_TYPES } from "../language/steps.ts";
import { series } from "../language/wording.ts";
import type { LoopStep, Step, Workflow } from "../model.ts";
import { requiresInput } from "../selection.ts";
import { allSteps, lanesOf, type StepAt } from "../walk.ts";
import { checkFanOut, RESOLVED_TOO_SOON } from "./fan-out.ts";
import { checkFields } from "./fields.ts";

const WHERE: Record<Place, string> = {
  body: "outside a loop",
  parallel: "in a parallel group",
  loop: "in a loop",
  merge: "as a merge resolver",
};

/** The rules between keys and between steps, which hold whatever the configuration is. */
export function checkStructure(workflow: Workflow, report: Report): void {
  checkFields(workflow.fields, report);
  checkIds(workflow.steps, report);
  checkEnding(workflow.steps, "", report);
  for (const at of allSteps(workflow.steps)) {
    checkPlace(at, report);
    checkStep(at, workflow, report);
  }
}

/** Holds each counted loop to its ceiling; `configured` is that of a loop which sets none. */
export function checkCeilings(workflow: Workflow, configured: number, report: Report): void {
  for (const { step, path } of allSteps(workflow.steps)) {
    if (step.type !== "loop" || report.rejected(`${path}.max_iterations`)) continue;
    const ceiling = step.max_iterations ?? configured;
    if ((step.count ?? 0) <= ceiling) continue;
    const setting = step.max_iterations ? "max_iterations" : "loop.max_iterations";
    report.error(
      `${path}.count`,
      `${step.count} is above ${setting} (${ceiling}); lower the count, ` +
        `or give this loop "max_iterations: ${step.count}"`,
    );
  }
}

function checkIds(steps: readonly Step[], report: Report): void {
  const owners = new Map<string, string>();
  for (const { step, path, place, within } of allSteps(steps)) {
    if (place === "merge") continue;
    const key = `${within.at(-1)?.path ?? ""} ${step.id}`;
    const first = owners.get(key);
    if (!first) owners.set(key, path);
    else report.error(`${path}.id`, `duplicate step id "${step.id}": ${first} has it; rename one`);
  }
}

function checkPlace({ step, path, place }: StepAt, report: Report): void {
  const { noun, places } = STEP_TYPES[step.type];
  if (places.includes(place)) return;
  const allowed = STEP_TYPE_NAMES.filter((type) => STEP_TYPES[type].places.includes(place));
  const fix = place === "body"
    ? "to end a workflow early, use a condition step"
    : `only ${series(allowed, "and")} steps are`;
  const from = step.resolved_from ? ` ("${step.id}" of "${step.resolved_from.at(-1)}")` : "";
  report.error(`${path}.type`, `${noun}${from} is not allowed ${WHERE[place]}; ${fix}`);
}

function checkStep({ step, path, place }: StepAt, { defaults }: Workflow, report: Report): void {
  switch (step.type) {
    case "agent":
      if ((place !== "parallel" && place !== "loop") || !requiresInput(step, defaults)) return;
      return report.error(
        `${report.given(`${path}.on_input`, step.on_input) ? path : "defaults"}.on_input`,
        "on_input: require is not allowed in a parallel group or a loop; " +
          "give the agent steps there on_input: wait or deny",
      );
    case "command":
      if (step.where === "host") return;
      if (!step.shell || step.shell === "sh" || !defaults.container?.image?.trim()) return;
      return report.error(
        `${path}.shell`,
        `commands in a container run in sh, not ${step.shell}; ` +
          "remove this key or defaults.container.image",
      );
    case "loop":
      return checkDriver(step, path, report);
    case "include":
      if (step.resolved_from) report.error(`${path}.resolved_from`, RESOLVED_TOO_SOON);
      return;
    case "fan_out":
      for (const at of lanesOf(step, path)) checkEnding(at.lane.steps ?? [], `${at.path}.`, report);
      return checkFanOut(step, path, report);
  }
}

function checkDriver(step: LoopStep, path: string, report: Report): void {
  const counted = report.given(`${path}.count`, step.count);
  if (counted !== report.given(`${path}.for_each`, step.for_each)) return;
  const fix = counted ? "remove one" : "add one";
  report.error(path, `a loop takes exactly one of "count" and "for_each"; ${fix}`);
}

function checkEnding(steps: readonly Step[], prefix: string, report: Report): void {
  if (steps.at(-1)?.type !== "condition") return;
  report.warn(
    `${prefix}steps[${steps.length - 1}].type`,
    "a condition that comes last has no step to hold back; move it up or remove it",
  );
}

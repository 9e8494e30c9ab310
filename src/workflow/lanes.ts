import { parseRecord } from "../base/json.ts";
import type { StepContext } from "../template/context.ts";
import { TemplateError } from "../template/error.ts";
import { renderText } from "../template/step.ts";
import { needsFaults } from "./checks/needs.ts";
import { evaluateGuard } from "./control.ts";
import { SLUG } from "./language/key.ts";
import { syntaxFault } from "./language/scalars.ts";
import { quoted } from "./language/wording.ts";
import type { FanOutStep, Lane, Step, Workflow } from "./model.ts";

/** The workflow of the task that runs an expanded lane. */
export function laneWorkflow(parent: Workflow, lane: Lane): Workflow {
  return {
    name: lane.resolved_from ?? lane.id,
    ...parent.platforms && { platforms: parent.platforms },
    fields: [],
    defaults: parent.defaults,
    steps: lane.steps ?? [],
  };
}

/** How many tasks these steps can spawn at every depth, leaving out lanes not yet derived. */
export function countDescendants(steps: readonly Step[]): number {
  return steps
    .flatMap((step) => step.type === "fan_out" ? step.lanes ?? [] : [])
    .reduce((sum, lane) => sum + 1 + countDescendants(lane.steps ?? []), 0);
}

type Derivation =
  | { ok: true; step: FanOutStep }
  | { ok: false; reason: "fan_out_invalid" | "fan_out_limit"; message: string };

/** Turns a fan-out's `lane` template into plain lanes, one for each item. */
export function deriveLanes(
  step: FanOutStep,
  items: readonly string[],
  context: StepContext,
): Derivation {
  const { lane: template, for_each = [], ...rest } = step;
  if (!template) return { ok: true, step };
  if (step.max_lanes !== undefined && items.length > step.max_lanes) {
    const message = `for_each gave ${items.length} items, but max_lanes is ${step.max_lanes}`;
    return { ok: false, reason: "fan_out_limit", message };
  }
  const lanes = new Map<string, Lane>();
  for (const [index, item] of items.entries()) {
    const lane = deriveLane(template, item, context);
    if (typeof lane === "string") return refuse(`item ${index + 1}: ${lane}`);
    if (lanes.has(lane.id)) {
      return refuse(`item ${index + 1}: duplicate lane id "${lane.id}"; each item needs its own`);
    }
    lanes.set(lane.id, lane);
  }
  const [fault] = needsFaults([...lanes.values()]);
  if (fault) return refuse(fault.message);
  const derived_from = { for_each, lane: template.id };
  return { ok: true, step: { ...rest, lanes: [...lanes.values()], derived_from } };
}

function refuse(message: string): Derivation {
  return { ok: false, reason: "fan_out_invalid", message };
}

/** The lane for one item, or why there is none. */
function deriveLane(template: Lane, line: string, parent: StepContext): Lane | string {
  const Item = parseRecord(line);
  if (!Item) return `${quoted(line)} is not a JSON object; print one per line, like {"id":"api"}`;
  const context = { ...parent, Item };
  const guard = template.if === undefined ? undefined : evaluateGuard(template.if, context);
  if (guard && !guard.ok) return guard.message;
  try {
    const lane = renderLane(template, (source) => renderText(source, context));
    const fault = syntaxFault(lane.id, SLUG);
    return fault ? `lane id ${fault}` : { ...lane, ...guard && { if: guard.rendered } };
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    return error.message;
  }
}

function renderLane({ needs = [], ...lane }: Lane, render: (source: string) => string): Lane {
  // A JSON null prints as "<no value>", and means that nothing is needed.
  const words = needs.flatMap((need) => render(need).split(/<no value>|[\s,[\]"']/));
  const ids = [...new Set(words)].filter(Boolean);
  const fields = Object.entries(lane.fields ?? {}).map(([name, value]) => [name, render(value)]);
  return {
    ...lane,
    id: render(lane.id).trim(),
    ...ids.length > 0 && { needs: ids },
    ...lane.fields && { fields: Object.fromEntries(fields) },
  };
}

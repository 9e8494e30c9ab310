import { CURATED_CATALOGS } from "../catalog.ts";
import type { Report } from "../language/report.ts";
import type { AgentCatalog, AgentOptions, AgentStep, Selection, Workflow } from "../model.ts";
import {
  agentSteps,
  requiresInput,
  resolveSelection,
  selectionWithin,
  type Sourced,
} from "../selection.ts";
import { allSteps, lanesOf, type StepAt } from "../walk.ts";
import { judgeChoice, unknownAgentFault } from "./choices.ts";

/** Checks every agent, model and effort, blaming the key that supplied it. */
export function checkAgents(
  workflow: Workflow,
  agents: readonly AgentCatalog[],
  report: Report,
): void {
  for (const { selection, path } of selections(workflow)) {
    if (selection.agent && !agents.some(({ name }) => name === selection.agent)) {
      report.reject(`${path}.agent`, unknownAgentFault(selection.agent, agents));
    }
    for (const [at, agent] of selection.fallback?.entries() ?? []) {
      if (agents.some(({ name }) => name === agent)) continue;
      report.reject(`${path}.fallback[${at}]`, unknownAgentFault(agent, agents));
    }
  }
  const warned = new Set<string>();
  for (const at of agentSteps(workflow)) {
    const { step, path, within } = at;
    const resolved = resolveSelection(step, workflow.defaults, selectionWithin(within, {}), agents);
    const agent = agents.find(({ name }) => name === resolved.agent.value);
    if (!agent || report.rejected(`${path}.agent`)) continue;
    for (const key of ["model", "effort"] as const) {
      const supplier = supplierOf(key, resolved[key], at);
      const verdict = supplier && judgeChoice(key, resolved[key].value, agent, agents);
      if (!verdict) continue;
      if (verdict.wrong) report.reject(supplier, verdict.message);
      else if (!warned.has(supplier)) report.warn(supplier, verdict.message);
      warned.add(supplier);
    }
    const supplier = supplierOf("agent", resolved.agent, at);
    if (supplier && requiresInput(step, workflow.defaults) && neverAsks(agent)) {
      report.error(
        supplier,
        `agent "${agent.name}" cannot ask for input mid-run, which on_input: require demands; ` +
          "choose an agent that can, or use on_input: wait",
      );
    }
  }
}

/** Every place that can name an agent. */
function* selections(workflow: Workflow): Generator<{ selection: AgentOptions; path: string }> {
  yield { selection: workflow.defaults, path: "defaults" };
  for (const { step, path } of allSteps(workflow.steps)) {
    if (step.type === "agent") yield { selection: step, path };
    if (step.type !== "fan_out") continue;
    for (const at of lanesOf(step, path)) yield { selection: at.lane, path: at.path };
  }
}

function supplierOf(
  key: keyof Selection,
  { value, source }: Sourced,
  { step, path, within }: StepAt<AgentStep>,
): string | undefined {
  switch (source) {
    case "step":
      return `${path}.${key}`;
    case "task":
      return `${within.findLast(({ lane }) => lane[key])?.path}.${key}`;
    case "workflow":
      return `${step.inherited?.some((level) => level[key] === value) ? path : "defaults"}.${key}`;
    case "adapter":
      return undefined;
  }
}

/** An installed version that cannot ask is the machine's fault, not the file's. */
function neverAsks(agent: AgentCatalog): boolean {
  const curated = CURATED_CATALOGS.find(({ name }) => name === agent.name);
  return (curated ?? agent).input === "unsupported";
}

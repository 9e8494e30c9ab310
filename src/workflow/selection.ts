import { invalid } from "../base/errors.ts";
import { judgeChoice, unknownAgentFault } from "./checks/choices.ts";
import type {
  AgentCatalog,
  AgentStep,
  Defaults,
  Lane,
  Selection,
  Step,
  Workflow,
} from "./model.ts";
import { allSteps, type LaneAt, type StepAt } from "./walk.ts";

/** The agent of a step for which nothing names one. */
export const DEFAULT_AGENT = "claude";

export type Sourced = { value: string; source: "step" | "task" | "workflow" | "adapter" };
export type Resolved = Record<keyof Selection, Sourced>;

/** The agent, model and effort of a step, each from the first level that has one to give. */
export function resolveSelection(
  step: Pick<AgentStep, keyof Selection | "inherited">,
  defaults: Defaults,
  task: Selection,
  agents: readonly AgentCatalog[],
): Resolved {
  const levels = [
    { source: "step", gives: step, names: step.agent },
    { source: "task", gives: task, names: task.agent || defaults.agent },
    ...[...step.inherited ?? [], defaults].map((gives) =>
      ({ source: "workflow", gives, names: gives.agent }) as const
    ),
  ] as const;
  const first = (key: keyof Selection, from: typeof levels[number][], otherwise = ""): Sourced => {
    const level = from.find(({ gives }) => gives[key]);
    return { value: level?.gives[key] ?? otherwise, source: level?.source ?? "adapter" };
  };
  const agent = first("agent", [...levels], DEFAULT_AGENT);
  // A model or effort that was chosen for one agent means nothing to another.
  const fitting = levels.filter(({ names }) => !names || names === agent.value);
  const defaultModel = agents.find(({ name }) => name === agent.value)?.defaultModel;
  return { agent, model: first("model", fitting, defaultModel), effort: first("effort", fitting) };
}

/** The task-level selection of a lane's task, given its parent's. */
export function laneSelection(parent: Selection, lane: Lane): Selection {
  return {
    agent: lane.agent || parent.agent,
    model: lane.model || parent.model,
    effort: lane.effort || parent.effort,
  };
}

/** The task-level selection in force inside the lanes `within`. */
export function selectionWithin(within: readonly LaneAt[], task: Selection): Selection {
  return within.reduce((parent, { lane }) => laneSelection(parent, lane), task);
}

export function agentSteps({ steps }: Workflow): StepAt<AgentStep>[] {
  return [...allSteps(steps)].filter((at): at is StepAt<AgentStep> => at.step.type === "agent");
}

/** Whether the step insists on an agent that can ask a person mid-run. */
export function requiresInput(step: AgentStep, defaults: Defaults): boolean {
  return (step.on_input ?? defaults.on_input) === "require";
}

/**
 * The defaults for a follow-up, or for the repair of the step `blocked`. Neither gets more freedom
 * than the agents whose work it continues: those of that step if it has any, else all of them.
 */
export function extraWorkDefaults(workflow: Workflow, blocked?: Step): Defaults {
  const { defaults } = workflow;
  const modesIn = (steps: Step[]) =>
    agentSteps({ ...workflow, steps })
      .map(({ step }) => step.permission_mode ?? defaults.permission_mode);
  const own = modesIn(blocked ? [blocked] : []);
  const all = modesIn([...workflow.steps]);
  const restricted = own.includes("restricted") ||
    (all.length > 0 && all.every((mode) => mode === "restricted"));
  return restricted ? { ...defaults, permission_mode: "restricted" } : defaults;
}

export function asksForProjectCheck(workflow: Workflow): boolean {
  return agentSteps(workflow).some(({ step }) => step.project_check);
}

/** Refuses a task whose agents cannot run its expanded workflow as asked. Returns warnings. */
export function checkSelections(
  workflow: Workflow,
  task: Selection & { restricted: boolean },
  agents: readonly AgentCatalog[],
): string[] {
  /** Each with the field of a request that would fix it. */
  const errors = new Map<string, string>();
  const warnings = new Set<string>();
  const judge = (resolved: Resolved): AgentCatalog | undefined => {
    const agent = agents.find(({ name }) => name === resolved.agent.value);
    if (!agent) return void errors.set(unknownAgentFault(resolved.agent.value, agents), "agent");
    for (const key of ["model", "effort"] as const) {
      if (resolved[key].source === "adapter") continue;
      const verdict = judgeChoice(key, resolved[key].value, agent, agents);
      if (verdict?.wrong) errors.set(verdict.message, key);
      else if (verdict) warnings.add(verdict.message);
    }
    return agent;
  };

  const { defaults } = workflow;
  const steps = agentSteps(workflow);
  // Repairs and follow-ups run with the task's overrides, even if no step of the workflow does.
  if (task.agent) judge(resolveSelection({}, {}, task, agents));
  else if (steps.length === 0) judge(resolveSelection({}, { agent: defaults.agent }, task, agents));
  for (const { step, within } of steps) {
    const agent = judge(resolveSelection(step, defaults, selectionWithin(within, task), agents));
    if (agent?.input === "unsupported" && requiresInput(step, defaults)) {
      errors.set(
        `step "${step.id}" has on_input: require, but agent "${agent.name}" cannot ask for ` +
          "input mid-run; choose an agent that can",
        "agent",
      );
    }
    if (agent?.restricted === "unsupported" && task.restricted) {
      errors.set(
        `agent "${agent.name}" cannot run restricted on this machine; choose another agent, ` +
          "or create the task without restricted",
        "restricted",
      );
    }
  }
  const [field] = errors.values();
  if (field) throw invalid([...errors.keys()].join("; "), { field });
  return [...warnings];
}

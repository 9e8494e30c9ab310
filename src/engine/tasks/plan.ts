import { mergeSandboxes } from "../../workflow/sandbox.ts";
import { invalid } from "../../base/errors.ts";
import { HOST } from "../../base/host.ts";
import type { WorkflowOrigin } from "../../contract/tasks/tasks.ts";
import type { ProjectRecord } from "../../store/projects.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { type ExpandLimits, expandWorkflow } from "../../workflow/expand.ts";
import type { Selection, Workflow } from "../../workflow/model.ts";
import type { Rules } from "../../workflow/parse.ts";
import { supportsHost } from "../../workflow/platform.ts";
import {
  agentSteps,
  checkSelections,
  requiresInput,
  resolveSelection,
  selectionWithin,
} from "../../workflow/selection.ts";
import { writeSnapshot } from "../../workflow/snapshot.ts";
import type { Resources } from "../services.ts";
import { containerSettings, governingWorkflows, vetBorrowed, withOverride } from "./container.ts";

/** A registry workflow, expanded so that a task need never read the registry again. */
interface Plan {
  workflow: Workflow;
  snapshot: string;
  origin: WorkflowOrigin;
  warnings: string[];
}

export function workflowRules({ agents, config }: Pick<Resources, "agents" | "config">): Rules {
  return { agents: agents.catalogs(), maxIterations: config().loop.max_iterations };
}

export function expandLimits(resources: Resources): ExpandLimits {
  const { include, fan_out } = resources.config();
  return {
    os: HOST.os,
    rules: workflowRules(resources),
    includeDepth: include.max_depth,
    fanOutDepth: fan_out.max_depth,
    fanOutTasks: fan_out.max_tasks,
  };
}

export function workflowNameFor(project: ProjectRecord, asked?: string): string {
  return asked?.trim() || project.default_workflow || "adhoc";
}

/** `task` is given for a follow-up, and `override` for a task with its own runtime or image. */
export function planWorkflow(
  resources: Resources,
  name: string,
  project: ProjectRecord,
  { task, override = null }: { task?: TaskRecord; override?: TaskRecord["container_override"] } =
    {},
): Plan {
  const { registry, config } = resources;
  const root = registry.usable(name, project);
  if (!supportsHost(root.workflow, HOST.os)) {
    const platforms = root.workflow.platforms?.join(", ");
    throw invalid(`workflow "${name}" is for the platforms ${platforms}, and this is ${HOST.os}`, {
      field: "workflow",
    });
  }
  const warnings = new Set(root.warnings);
  const borrowed: Workflow[] = [];
  const expanded = expandWorkflow(root.workflow, {
    lookup(name) {
      const target = registry.usable(name, project);
      for (const warning of target.warnings) warnings.add(warning);
      borrowed.push(target.workflow);
      return target.workflow;
    },
    ...expandLimits(resources),
  });
  const whole = borrowed.reduce(withBorrowedSandbox, expanded);
  const workflow = withOverride(config().container, whole, override);
  for (const part of borrowed.filter(({ defaults }) => defaults.container)) {
    const governing = [...task ? governingWorkflows(resources, task) : [], workflow];
    for (const warning of vetBorrowed(config().container, governing, part)) warnings.add(warning);
  }
  // The author's own text, comments and all, when there was nothing to expand.
  const snapshot = workflow === root.workflow ? root.source : writeSnapshot(workflow);
  return { workflow, snapshot, origin: root.origin, warnings: [...warnings] };
}

/** Refuses agents that cannot run the workflow as asked, and gives warnings. */
export async function vetAgents(
  { agents, config }: Resources,
  workflow: Workflow,
  asked: Selection & { restricted: boolean },
): Promise<string[]> {
  if (containerSettings(config().container, [workflow])) {
    return checkSelections(workflow, asked, agents.catalogsInContainer());
  }
  const { defaults } = workflow;
  for (const { step, within } of agentSteps(workflow)) {
    if (!requiresInput(step, defaults)) continue;
    const { agent } = resolveSelection(step, defaults, selectionWithin(within, asked), []);
    await agents.verdicts(agent.value);
  }
  return checkSelections(workflow, asked, agents.catalogs());
}

function withBorrowedSandbox(workflow: Workflow, { defaults }: Workflow): Workflow {
  if (!defaults.sandbox) return workflow;
  const sandbox = mergeSandboxes(workflow.defaults.sandbox, defaults.sandbox);
  return { ...workflow, defaults: { ...workflow.defaults, sandbox } };
}

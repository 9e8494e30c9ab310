import { VincentError } from "../base/errors.ts";
import type { WorkflowEntry } from "../contract/workflows.ts";
import { type ExpandLimits, expandWorkflow } from "../workflow/expand.ts";
import { formatFindings } from "../workflow/finding.ts";
import type { Defaults, Step, Workflow } from "../workflow/model.ts";
import { supportsHost } from "../workflow/platform.ts";
import { agentSteps, requiresInput, selectionWithin } from "../workflow/selection.ts";
import { includedNames } from "../workflow/walk.ts";
import type { Entry } from "./entry.ts";
import type { Reading } from "./registry.ts";

/** An entry as the API lists it, on a host whose system is `os`. */
export function entryJson(entry: Entry, os: string): WorkflowEntry {
  const { name, scope, file, version, workflow, errors, warnings } = entry;
  const includes = includedNames(workflow?.steps ?? []);
  return {
    name,
    scope,
    project_id: entry.projectId,
    ...file && { file, version },
    description: workflow?.description ?? "",
    fields: workflow?.fields ?? [],
    steps: workflow?.steps.map((step) => stepRow(step, workflow.defaults)) ?? [],
    ...workflow?.platforms && { platforms: workflow.platforms },
    platform_supported: !workflow || supportsHost(workflow, os),
    requires_input: workflow !== undefined && needsAskingAgent(workflow),
    ...includes.length > 0 && { includes },
    ...errors.length > 0 && { errors },
    ...warnings.length > 0 && { warnings },
    error: formatFindings(errors) || null,
  };
}

type Standing = Partial<Pick<WorkflowEntry, "fault" | "last_good" | "hidden" | "fields">>;

/** What becomes of a task that asks for the entry's name, which depends on the other files too. */
export function standingOf(entry: Entry, reading: Reading, limits: ExpandLimits): Standing {
  if (reading.find(entry.name)?.file !== entry.file) return { hidden: true };
  try {
    const { workflow } = reading.usable(entry.name);
    if (!supportsHost(workflow, limits.os)) return {};
    expandWorkflow(workflow, { ...limits, lookup: (name) => reading.usable(name).workflow });
    // A form must ask for the fields of the version that will run.
    return entry.workflow ? {} : { last_good: true, fields: workflow.fields ?? [] };
  } catch (error) {
    if (!(error instanceof VincentError)) throw error;
    return entry.workflow ? { fault: { message: error.message, hint: error.hint } } : {};
  }
}

function stepRow(step: Step, defaults: Defaults): WorkflowEntry["steps"][number] {
  const agent = step.type === "agent" ? step.agent ?? defaults.agent : undefined;
  return { id: step.id, name: step.name ?? step.id, type: step.type, ...agent && { agent } };
}

/** Whether the agent that a task picks must be one that can ask mid-run. */
function needsAskingAgent(workflow: Workflow): boolean {
  return agentSteps(workflow).some(({ step, within }) =>
    requiresInput(step, workflow.defaults) && !step.agent && !selectionWithin(within, {}).agent
  );
}

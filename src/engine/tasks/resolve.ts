import { notFound } from "../../base/errors.ts";
import { didYouMean } from "../../base/suggest.ts";
import type { Body } from "../../contract/operations.ts";
import type { Resolution } from "../../contract/workflows.ts";
import type { Entry } from "../../registry/registry.ts";
import type { ProjectRecord } from "../../store/projects.ts";
import { resolveSelection } from "../../workflow/selection.ts";
import { projectIfGiven } from "../lookup.ts";
import type { Resources } from "../services.ts";
import { nameBranch } from "./branch.ts";
import { selectionIn } from "./overrides.ts";

export function requireWorkflow(
  { registry }: Resources,
  name: string,
  project?: ProjectRecord,
): Entry {
  const entry = registry.find(name, project);
  if (entry) return entry;
  const names = registry.list(project).map((entry) => entry.name);
  throw notFound(`workflow "${name}" not found${didYouMean(name, names)}`);
}

/** What a task made from this request would run with. Nothing is stored. */
export function resolveTask(resources: Resources, request: Body<"resolve">): Resolution {
  const project = projectIfGiven(resources.store, request.project_id);
  const { name } = requireWorkflow(resources, request.workflow, project);
  // While its file is broken, that is its last good version.
  const { workflow } = resources.registry.usable(name, project);
  const catalogs = resources.agents.catalogs();
  const steps = workflow.steps.map((step) => ({
    id: step.id,
    name: step.name ?? step.id,
    type: step.type,
    ...step.type === "agent"
      ? resolveSelection(step, workflow.defaults, selectionIn(request), catalogs)
      : { agent: null, model: null, effort: null },
  }));
  if (!project) return { workflow: workflow.name, steps, branch: null };

  const defaults = workflow.fields.flatMap((field) =>
    field.required && field.default !== undefined ? [[field.name, field.default]] : []
  );
  const branch = nameBranch(resources, project, {
    title: request.title?.trim() ?? "",
    fields: { ...Object.fromEntries(defaults), ...request.fields },
    base_branch: request.base_branch?.trim() || project.default_branch,
    branch_name: request.branch_name?.trim(),
  }, "<id>");
  const placeholder = branch.value.includes("<id>");
  return { workflow: workflow.name, steps, branch: { ...branch, placeholder } };
}

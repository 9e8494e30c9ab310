import { createWorkflow } from "../../authoring/create.ts";
import { patchWorkflow } from "../../authoring/patch.ts";
import { deleteWorkflowFile, readWorkflowFile, writeWorkflowFile } from "../../authoring/source.ts";
import { paths } from "../../config/dirs.ts";
import type { Query } from "../../contract/operations.ts";
import type { Engine } from "../../engine/engine.ts";
import { requireProject } from "../../engine/lookup.ts";
import { workflowRules } from "../../engine/tasks/plan.ts";
import { formSchema } from "../../workflow/schema/form.ts";
import type { Handlers } from "../http/handlers.ts";

export function authoringHandlers(engine: Engine) {
  const { registry, store, dirs } = engine;
  const project = (id?: number) => id === undefined ? undefined : requireProject(store, id);
  const listed = ({ file, project_id }: Query<"workflow_source">) => ({
    file,
    project: project(project_id),
  });
  return {
    workflow_create: ({ body }) =>
      createWorkflow(registry, paths(dirs).workflows, {
        ...body,
        project: project(body.project_id),
        fromProject: project(body.from_project_id ?? body.project_id),
      }),
    workflow_patch: ({ query, body }) =>
      patchWorkflow(registry, workflowRules(engine), {
        ...body,
        name: query.name,
        project: project(query.project_id),
      }),
    workflow_source: ({ query }) => readWorkflowFile(registry, listed(query)),
    workflow_write: ({ query, body }) =>
      writeWorkflowFile(registry, workflowRules(engine), { ...listed(query), ...body }),
    workflow_delete: ({ query }) =>
      deleteWorkflowFile(registry, { ...listed(query), version: query.version }),
    workflow_schema: formSchema,
  } satisfies Partial<Handlers>;
}

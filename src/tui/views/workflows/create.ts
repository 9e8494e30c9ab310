import type { Project } from "../../../contract/projects.ts";
import type { WorkflowEntry, Written } from "../../../contract/workflows.ts";
import type { Ui } from "../../core/view.ts";

/** Writes a starter, or a copy of `from`. A copy with a built-in's name takes its place. */
export async function createWorkflow(
  ui: Ui,
  project: Project | undefined,
  from?: WorkflowEntry,
): Promise<Written> {
  const name = await ui.ask.text({
    label: from ? `Copy ${from.name} as` : "Name",
    field: "name",
    initial: from?.scope === "builtin" ? from.name : undefined,
    placeholder: "such as fix-and-test",
    required: true,
  });
  const scope = !project ? "global" : await ui.ask.pick<Written["scope"]>({
    label: "Where",
    choices: [
      { value: "project", label: `In ${project.name}`, note: "a file to commit" },
      { value: "global", label: "Global", note: "for every project" },
    ],
  });
  return await ui.client.call("workflow_create", {
    body: {
      name: name.trim(),
      scope,
      project_id: scope === "project" ? project?.id : undefined,
      from: from?.name,
      from_project_id: from?.project_id ?? undefined,
    },
  });
}

import type { WorkflowEntry } from "../../../contract/workflows.ts";
import { DELETION_WORDS } from "../../../display/workflow.ts";
import { succeeded } from "../../core/commands.ts";
import type { Ui } from "../../core/view.ts";

export async function deleteWorkflow(ui: Ui, entry: WorkflowEntry): Promise<void> {
  const { name, file = "", version = "", project_id } = entry;
  await ui.ask.confirm(`Delete workflow ${name}?`, `${DELETION_WORDS}\n${file}`);
  const query = { file, version, project_id: project_id ?? undefined };
  await ui.client.call("workflow_delete", { query });
  ui.say(succeeded(`Deleted ${name}`));
}

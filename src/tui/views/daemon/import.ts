import { askProject } from "../../actions/project.ts";
import { succeeded } from "../../core/commands.ts";
import type { Ui } from "../../core/view.ts";
import { askPath } from "../../prompts/path.ts";

/** Brings one archived task back from a backup. */
export async function importTask(ui: Ui): Promise<void> {
  const path = await askPath(ui.ask, "Backup");
  const check = (text: string) => /^\s*[1-9]\d*\s*$/.test(text) ? undefined : "Give a number";
  const task_id = Number(
    await ui.ask.text({ label: "The archived task's id", field: "task_id", check }),
  );
  const isMoved = await ui.ask.pick({
    label: "Into",
    choices: [{ value: false, label: "The project that it had" }, {
      value: true,
      label: "Another",
    }],
  });
  const project_id = isMoved ? await askProject(ui, true) : undefined;
  const { title } = await ui.client.call("task_import", { body: { path, task_id, project_id } });
  ui.say(succeeded(`Imported task ${task_id}, ${title}, which stays archived`));
}

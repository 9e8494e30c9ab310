import { STARTERS, writeStarter } from "../../../client/new-trigger.ts";
import { askProject } from "../../actions/project.ts";
import { askWorkflow, projectWorkflows } from "../../actions/workflow.ts";
import { succeeded } from "../../core/commands.ts";
import type { Ui } from "../../core/view.ts";
import type { TextQuestion } from "../../prompts/text.ts";

async function line(ui: Ui, question: TextQuestion) {
  return (await ui.ask.text({ ...question, required: true })).trim();
}

/** Writes a disabled trigger that proposes tasks, and gives its id. */
export async function createTrigger(ui: Ui): Promise<string> {
  const id = await line(ui, { label: "Id", field: "id", placeholder: "such as nightly-sweep" });
  const project_id = await askProject(ui);
  const { sources } = await ui.client.call("trigger_schema");
  const type = await ui.ask.pick({
    label: "Source",
    choices: sources.map(({ type, help }) => ({ value: type, label: type, note: help })),
  });
  const starter = STARTERS[type]!;
  const answers = [];
  for (const question of starter.questions) {
    answers.push(await line(ui, { ...question, field: question.name }));
  }
  const { name: workflow } = await askWorkflow(ui, await projectWorkflows(ui, project_id), "adhoc");
  const title = await line(ui, {
    label: "Task title",
    field: "action.title",
    initial: starter.title,
  });
  await writeStarter(ui.client, { id, project_id, type, answers, workflow, title });
  const { editor, retry, pause } = ui.settings.keys;
  ui.say(succeeded(`Created ${id}. ${editor} edits, ${retry} tries and ${pause} enables it.`));
  return id;
}

import { plural } from "../../../base/text.ts";
import type { Project, ProjectSettings } from "../../../contract/projects.ts";
import { joined } from "../../../display/format.ts";
import { askWorkflow, usableWorkflows } from "../../actions/workflow.ts";
import { succeeded } from "../../core/commands.ts";
import type { Ui } from "../../core/view.ts";
import { askPath } from "../../prompts/path.ts";

interface Setting {
  key: keyof ProjectSettings;
  label: string;
  /** What applies while it has no value. */
  otherwise?: string;
  /** By default it is a line of text, which may be blank if there is an `otherwise`. */
  ask?(ui: Ui, project: Project): Promise<string | number | null>;
}

const SETTINGS: Setting[] = [
  { key: "name", label: "Name" },
  { key: "default_branch", label: "Default branch" },
  { key: "default_workflow", label: "Default workflow", otherwise: "adhoc", ask: askDefault },
  { key: "max_parallel_tasks", label: "Tasks at once", otherwise: "no cap", ask: askCap },
  { key: "branch_template", label: "Branch template", otherwise: "as in the settings" },
  { key: "path", label: "Path", ask: (ui, { path }) => askPath(ui.ask, "Path", path) },
];

export async function editProject(ui: Ui, project: Project): Promise<void> {
  const choices = SETTINGS.map((value) => (
    { value, label: value.label, note: project[value.key] ?? value.otherwise }
  ));
  const { key, label, otherwise, ask } = await ui.ask.pick({ label: "Change", choices });
  ui.ask.about(`project ${project.id}`);
  const initial = String(project[key] ?? "");
  const question = { label, initial, placeholder: otherwise, required: !otherwise };
  const value = ask ? await ask(ui, project) : (await ui.ask.text(question)).trim() || null;
  const changed = await ui.client.call("project_patch", { id: project.id, body: { [key]: value } });
  ui.say(succeeded(`${label}: ${changed[key] ?? otherwise}`));
}

async function askDefault(ui: Ui, { id, default_workflow }: Project) {
  const { name } = await askWorkflow(
    ui,
    await usableWorkflows(ui, id),
    default_workflow ?? "adhoc",
  );
  return name === "adhoc" ? null : name;
}

async function askCap(ui: Ui, { max_parallel_tasks: cap }: Project) {
  const text = await ui.ask.text({
    label: "Tasks at once",
    initial: String(cap ?? ""),
    placeholder: "no cap",
    check: (text) => /^\s*([1-9]\d*)?\s*$/.test(text) ? undefined : "Give a number from 1, or none",
  });
  return Number(text) || null;
}

export async function removeProject(ui: Ui, { id, name }: Project): Promise<void> {
  await ui.ask.confirm(
    `Remove project ${name}?`,
    "Its tasks and chats are forgotten. The repository stays, and every branch with a commit.",
  );
  const [tasks, { chats }] = await Promise.all([
    ui.client.call("task_list", { query: { project_id: id, include_children: true } }),
    ui.client.call("chat_list", { query: { project_id: id } }),
  ]);
  const open = joined(
    " and ",
    tasks.length && plural(tasks.length, "unarchived task"),
    chats.length && plural(chats.length, "open chat"),
  );
  if (open) await ui.ask.confirm(`Discard its ${open}?`, "Uncommitted changes go for good.");
  await ui.client.call("project_delete", { id, query: { force: open !== "" } });
  ui.say(succeeded(`Removed ${name}`));
}

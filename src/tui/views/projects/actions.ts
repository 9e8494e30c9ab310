import { openWorkOf } from "../../../client/project.ts";
import type { Project, ProjectSettings } from "../../../contract/projects.ts";
import { PROJECT_SETTINGS, REMOVAL_WORDS } from "../../../display/project.ts";
import { askWorkflow, projectWorkflows } from "../../actions/workflow.ts";
import { succeeded } from "../../core/commands.ts";
import type { Ui } from "../../core/view.ts";
import { askPath } from "../../prompts/path.ts";

type Key = keyof ProjectSettings;

/** The others are a line of text. */
const QUESTIONS: Partial<Record<Key, (ui: Ui, project: Project) => Promise<unknown>>> = {
  default_workflow: askDefault,
  max_parallel_tasks: askCap,
  path: (ui, { path }) => askPath(ui.ask, "Path", path),
};

export async function editProject(ui: Ui, project: Project): Promise<void> {
  const choices = (Object.keys(PROJECT_SETTINGS) as Key[]).map((key) => {
    const { label, otherwise } = PROJECT_SETTINGS[key];
    return { value: key, label, note: project[key] ?? otherwise };
  });
  const key = await ui.ask.pick({ label: "Change", choices });
  const { label, otherwise } = PROJECT_SETTINGS[key];
  const ask = QUESTIONS[key];
  ui.ask.about(`project ${project.id}`);
  const initial = String(project[key] ?? "");
  const question = { label, field: key, initial, placeholder: otherwise, required: !otherwise };
  const value = ask ? await ask(ui, project) : (await ui.ask.text(question)).trim() || null;
  const changed = await ui.client.call("project_patch", { id: project.id, body: { [key]: value } });
  ui.say(succeeded(`${label}: ${changed[key] ?? otherwise}`));
}

async function askDefault(ui: Ui, { id, default_workflow }: Project) {
  const { name } = await askWorkflow(
    ui,
    await projectWorkflows(ui, id),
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
  await ui.ask.confirm(`Remove project ${name}?`, REMOVAL_WORDS.always);
  const open = await openWorkOf(ui.client, id);
  if (open) await ui.ask.confirm(`Discard its ${open}?`, REMOVAL_WORDS.forced);
  await ui.client.call("project_delete", { id, query: { force: open !== "" } });
  ui.say(succeeded(`Removed ${name}`));
}

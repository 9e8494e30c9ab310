import type { Project } from "../../contract/projects.ts";
import { addedWords } from "../../display/project.ts";
import { succeeded } from "../core/commands.ts";
import type { Ui } from "../core/view.ts";
import { askPath } from "../prompts/path.ts";

const UNREGISTERED = [
  { value: "here", label: "This directory", note: "register its repository" },
  { value: "elsewhere", label: "Another repository", note: "by its path" },
] as const;

/** A project's id. Unless `always`, it takes the only project when the user stands in it. */
export async function askProject(ui: Ui, always = false, current?: number): Promise<number> {
  const [projects, here] = await Promise.all([ui.client.call("project_list"), ui.here.project()]);
  if (!always && here && projects.length === 1) return here;
  const choices = projects.map(({ id, name, path }) => ({ value: id, label: name, note: path }));
  const picked = await ui.ask.pick<number | "here" | "elsewhere">({
    label: "Project",
    choices: [...choices, ...UNREGISTERED.slice(here ? 1 : 0)],
    initial: current ?? here ?? projects[0]?.id,
  });
  if (picked === "elsewhere") return (await addProject(ui)).id;
  return picked === "here" ? (await ui.here.project({ register: true }))! : picked;
}

export async function addProject(ui: Ui, initial?: string): Promise<Project> {
  const path = await askPath(ui.ask, "Repository", initial);
  const project = await ui.client.call("project_create", { body: { path } });
  ui.say(succeeded(addedWords(project)));
  return project;
}

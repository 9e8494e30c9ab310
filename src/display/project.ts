import type { Project, ProjectSettings } from "../contract/projects.ts";

/** `otherwise` is what applies while it has no value. Without one, it must have a value. */
export const PROJECT_SETTINGS: Record<
  keyof ProjectSettings,
  { label: string; otherwise?: string }
> = {
  name: { label: "Name" },
  default_branch: { label: "Default branch" },
  default_workflow: { label: "Default workflow", otherwise: "adhoc" },
  max_parallel_tasks: { label: "Tasks at once", otherwise: "no cap" },
  branch_template: { label: "Branch template", otherwise: "as in the settings" },
  path: { label: "Path" },
};

export const REMOVAL_WORDS = {
  always:
    "Its tasks and chats are forgotten. The repository stays, and every branch with a commit.",
  forced: "Uncommitted changes go for good.",
};

export function addedWords({ name, default_branch }: Project): string {
  return `Added ${name}; its tasks start from ${default_branch}`;
}

/** How many of its tasks run, and of how many at most. */
export function loadWords({ slots_used: used, max_parallel_tasks: cap }: Project): string {
  return cap ? `${used} of ${cap}` : String(used);
}

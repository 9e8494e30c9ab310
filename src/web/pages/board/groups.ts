import type { TaskRow } from "../../../contract/tasks/tasks.ts";
import { STATE_WORDS } from "../../../display/states.ts";
import { awaitsReview, needsYou } from "../../../display/task/attention.ts";
import { landingWord } from "../../../display/task/landing.ts";
import { isAboutToLand } from "../../../display/task/review.ts";
import { isSettled, TASK_STATES } from "../../../task/states.ts";
import { inLandingOrder, needingYou } from "../../ui/task/queue.ts";

export interface Filter {
  search: string;
  /** An id, or empty for all. */
  project: string;
  /** One of `STATE_FILTERS`, or empty for all. */
  state: string;
}

export interface Group {
  name: string;
  tasks: TaskRow[];
}

/** Each value with its label. The last three tell apart the tasks that are done. */
export const STATE_FILTERS = [
  ...TASK_STATES.map((state) => [state, STATE_WORDS[state].label] as const),
  ["to_review", "To review"],
  ["landed", "Landed"],
  ["not landed", "Not landed"],
] as const;

const NAMES = ["Needs you", "To review", "In progress", "Queued", "Finished", "Archived"] as const;

/** The board's sections, with what needs a person first. Empty ones are left out. */
export function groupsOf(tasks: readonly TaskRow[], filter: Filter): Group[] {
  const grouped = Map.groupBy(tasks.filter((task) => fits(task, filter)), groupOf);
  return NAMES.filter((name) => grouped.has(name)).map((name) => {
    const tasks = grouped.get(name)!;
    if (name === "Needs you") return { name, tasks: needingYou(tasks) };
    return { name, tasks: name === "To review" ? inLandingOrder(tasks) : tasks };
  });
}

function groupOf(task: TaskRow): typeof NAMES[number] {
  const { state, landing } = task;
  if (needsYou(task)) return "Needs you";
  if (awaitsReview(task)) return "To review";
  if (state === "archived") return "Archived";
  if (state === "queued") return "Queued";
  return isSettled(state) && !landing && !isAboutToLand(task) ? "Finished" : "In progress";
}

function fits(task: TaskRow, { search, project, state }: Filter): boolean {
  if (project && String(task.project_id) !== project) return false;
  const states = [task.state, landingWord(task), task.to_review && "to_review"];
  if (state && !states.includes(state)) return false;
  // A lane is part of its parent's row until it needs a person, or is looked for.
  if (!search) return Boolean(state) || task.parent_task_id === null || needsYou(task);
  const { id, title, project_name, workflow, branch_name } = task;
  const text = `#${id} ${title} ${project_name} ${workflow} ${branch_name}`.toLowerCase();
  return search.toLowerCase().split(/\s+/).every((word) => text.includes(word));
}

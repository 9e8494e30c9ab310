import type { Task } from "../../../contract/tasks/tasks.ts";
import { isUndecided } from "../../../task/tries.ts";
import { href } from "../../shell/router.ts";

/** Where the task is best looked at: beside the other tries, by its diff, or at work. */
export function pageOf(task: Task): string {
  const tab = !task.to_review ? "" : isUndecided(task) ? "/compare" : "/review";
  return href(`/tasks/${task.id}${tab}`);
}

const NAMED = /(?<=^|\s)(task \d+|(?<=\btasks (?:\d+(?:,| and) )*)\d+)/;

/** Words of vincent's own, in which `task 3` and the numbers of `tasks 3 and 4` are links. */
export function TasksLinked({ text }: { text: string }) {
  const parts = text.split(NAMED).map((part, at) =>
    at % 2 === 0 ? part : <a key={at} href={href(`/tasks/${part.replace("task ", "")}`)}>{part}</a>
  );
  return <>{parts}</>;
}

// Landing several tasks at once, each after those that it builds on.
import type { Task } from "../../../contract/tasks/tasks.ts";
import { href } from "../../shell/router.ts";
import { DiffSummary } from "./diff-summary.tsx";
import { inLandingOrder } from "./queue.ts";
import type { Reviewed } from "./seen-diff.ts";

/** The ids of the other tasks that have to land before these can. */
export function unlandedBefore(tasks: Task[]): number[] {
  const ids = tasks.flatMap(({ waits_for }) => waits_for)
    .filter(({ reason }) => reason === "unlanded").map(({ task_id }) => task_id);
  return [...new Set(ids)].filter((id) => !tasks.some((task) => task.id === id));
}

export function inOrder(all: Reviewed[]): Reviewed[] {
  return inLandingOrder(all.map((reviewed) => ({ ...reviewed.task, reviewed })))
    .map(({ reviewed }) => reviewed);
}

/** Each task with the diff that would land. */
export function LandingList({ all }: { all: Reviewed[] }) {
  return (
    <ol class="stack landing-list">
      {inOrder(all).map((reviewed) => {
        const { id, title } = reviewed.task;
        return (
          <li key={id} class="stack tight">
            <a class="prose" href={href(`/tasks/${id}/review`)}>#{id} {title}</a>
            <DiffSummary reviewed={reviewed} />
            {reviewed.kind === "changed" && (
              <strong>It will not land until you have opened the new diff.</strong>
            )}
          </li>
        );
      })}
    </ol>
  );
}

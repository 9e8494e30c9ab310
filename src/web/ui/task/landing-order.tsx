// Landing several tasks at once, each after those that it builds on.
import type { Body } from "../../../contract/operations.ts";
import type { Task } from "../../../contract/tasks/tasks.ts";
import { api } from "../../api/session.ts";
import { href } from "../../shell/router.ts";
import { isRefusal } from "../feedback/explain.ts";
import { showWarnings } from "../feedback/toast.tsx";
import { DiffSummary } from "./diff-summary.tsx";
import { LandForecast, type LandTerms } from "./land-forecast.tsx";
import { inLandingOrder } from "./queue.ts";
import { type Reviewed, treeOf } from "./seen-diff.ts";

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

/** Lands the diff that was shown. A task that lands by itself may have got there first. */
export async function landAsShown(reviewed: Reviewed, terms: Body<"task_land"> = {}) {
  if (reviewed.kind === "changed") throw new Error("its files have changed since you looked");
  const body = { ...terms, tree: treeOf(reviewed) };
  try {
    showWarnings(await api.call("task_land", { id: reviewed.task.id, body }));
  } catch (error) {
    if (!isRefusal(error, "landing")) throw error;
  }
}

/** Each task with the diff that would land. */
export function LandingList({ all, ...terms }: LandTerms & { all: Reviewed[] }) {
  return (
    <ol class="stack landing-list">
      {inOrder(all).map((reviewed) => {
        const { id, title } = reviewed.task;
        return (
          <li key={id} class="stack tight">
            <a class="prose" href={href(`/tasks/${id}/review`)}>#{id} {title}</a>
            <DiffSummary reviewed={reviewed} />
            <LandForecast id={id} {...terms} />
            {reviewed.kind === "changed" && (
              <strong>It will not land until you have opened the new diff.</strong>
            )}
          </li>
        );
      })}
    </ol>
  );
}

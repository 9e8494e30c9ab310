import type { Task } from "../../../contract/tasks/tasks.ts";
import { needsYou } from "../../../display/task/attention.ts";
import { whyNotLanded } from "../../../display/task/review.ts";
import { isHeldUp, waitLine, waitWords } from "../../../display/task/waits.ts";
import { isUndecided } from "../../../task/tries.ts";
import { useLiveTasks } from "../../shell/live-tasks.tsx";
import { href } from "../../shell/router.ts";
import { Notice } from "../../ui/feedback/states.tsx";
import { TasksLinked } from "../../ui/task/links.tsx";

/** The other tasks that keep this one from starting or landing, each with the reason. */
export function Waits({ task }: { task: Task }) {
  const titles = new Map(useLiveTasks().data?.map(({ id, title }) => [id, `(${title})`]));
  if (!waitLine(task) || task.landing) return <NotByItself task={task} />;
  return (
    <Notice
      tone={isHeldUp(task) ? "attention" : "plain"}
      title={`It waits to ${task.base_sha ? "land" : "start"}`}
    >
      <ul>
        {task.waits_for.map((wait) => (
          <li key={wait.task_id} class="prose">
            <TasksLinked text={waitWords([wait])} /> {wait.reason === "unpicked"
              ? <a href={href(`/tasks/${wait.task_id}/compare`)}>Compare them</a>
              : <span class="muted">{titles.get(wait.task_id)}</span>}
          </li>
        ))}
      </ul>
      {task.state === "queued" && needsYou(task) && (
        <p>To start without that work, change “After” under “Edit”.</p>
      )}
    </Notice>
  );
}

/** A failed landing and an open pick have notices of their own. */
function NotByItself({ task }: { task: Task }) {
  const why = !task.land_failure && !isUndecided(task) && whyNotLanded(task);
  return why ? <Notice tone="attention" title={`It does not land by itself: ${why}`} /> : null;
}

/** How the task stands to its fellow tries, until it has been picked. */
export function TriesNotice({ task: { id, tries } }: { task: Task }) {
  if (!tries || tries.picked === id) return null;
  const title = tries.picked
    ? <TasksLinked text={`Not picked: task ${tries.picked} was kept`} />
    : `It is one of ${tries.ids.length} tries, and can land once it is picked`;
  return (
    <Notice tone="plain" title={title}>
      <p>
        <a href={href(`/tasks/${id}/compare`)}>Compare the tries</a>
      </p>
    </Notice>
  );
}

import type { TaskRow } from "../../../contract/tasks/tasks.ts";
import { useLiveTasks } from "../../shell/live-tasks.tsx";
import { href } from "../../shell/router.ts";
import { CheckedBadge, Standing, TaskBadge } from "../../ui/task/standing.tsx";

/** A task's lanes, theirs included, that are not archived. Oldest first. */
export function useLanes(id: number): TaskRow[] {
  const family = new Set([id]);
  // A lane is always younger than its parent.
  return (useLiveTasks().data ?? []).toReversed()
    .filter((task) => family.has(task.parent_task_id!) && family.add(task.id));
}

export function LaneList({ lanes }: { lanes: TaskRow[] }) {
  return (
    <ul class="stack tight">
      {lanes.map((lane) => (
        <li key={lane.id} class="row">
          <TaskBadge task={lane} />
          {lane.state === "done" && <CheckedBadge task={lane} />}
          <a href={href(`/tasks/${lane.id}`)}>{lane.lane_id} #{lane.id}</a>
          {lane.worktree_path && (
            <a
              class="small"
              aria-label={`Diff of lane ${lane.lane_id}`}
              href={href(`/tasks/${lane.id}/review`)}
            >
              Diff
            </a>
          )}
          <span class="muted small truncate">
            {lane.step_name}
            <Standing task={lane} before=" · " />
          </span>
        </li>
      ))}
    </ul>
  );
}

import { useState } from "preact/hooks";
import type { TaskRow } from "../../../contract/tasks/tasks.ts";
import { href } from "../../shell/router.ts";
import { Button } from "../../ui/controls/button.tsx";
import { Panel } from "../../ui/layout/page.tsx";
import { Ago } from "../../ui/layout/time.tsx";
import { CheckedBadge, Cost, Progress, Standing, TaskBadge } from "../../ui/task/standing.tsx";
import type { Group } from "./groups.ts";

const PAGE = 50;

/** The ticked tasks by id, each with its `decision` when it was ticked. */
export type Marks = ReadonlyMap<number, string>;

interface Marking {
  marks: Marks;
  mark(ids: number[], on: boolean): void;
}

export function TaskGroup({ group: { name, tasks }, marks, mark }: Marking & { group: Group }) {
  const [limit, setLimit] = useState(PAGE);
  const shown = tasks.slice(0, limit);
  const marked = shown.filter(({ id }) => marks.has(id)).length;
  const title = (
    <>
      <input
        type="checkbox"
        class="group-mark"
        aria-label={`Select all under ${name}`}
        checked={marked === shown.length}
        indeterminate={marked > 0 && marked < shown.length}
        onChange={({ currentTarget }) => mark(shown.map(({ id }) => id), currentTarget.checked)}
      />
      {name}
      <span class={name === "Needs you" ? "count tone-attention" : "count"}>{tasks.length}</span>
    </>
  );
  return (
    <Panel flush title={title}>
      <ul>{shown.map((task) => <Row key={task.id} task={task} marks={marks} mark={mark} />)}</ul>
      {tasks.length > limit && (
        <div class="board-more">
          <Button kind="quiet" onClick={() => setLimit(limit + 4 * PAGE)}>
            Show more ({tasks.length - limit} left)
          </Button>
        </div>
      )}
    </Panel>
  );
}

function Row({ task, marks, mark }: Marking & { task: TaskRow }) {
  const { id } = task;
  return (
    <li class="task-row">
      <input
        type="checkbox"
        aria-label={`Select task ${id}`}
        checked={marks.has(id)}
        onChange={({ currentTarget }) => mark([id], currentTarget.checked)}
      />
      <div class="task-row-main">
        <a class="truncate" href={href(`/tasks/${id}`)}>{task.title}</a>
        <p class="truncate muted small">
          #{id} · {task.project_name} ·{" "}
          {task.parent_task_id ? `lane ${task.lane_id} of #${task.parent_task_id}` : task.workflow}
          <Standing task={task} before=" · " />
        </p>
      </div>
      <div class="task-row-facts small muted numeric">
        <span class="row">
          <TaskBadge task={task} />
          {task.state === "done" && <CheckedBadge task={task} />}
        </span>
        <Progress task={task} name={task.step_name} />
        <Cost of={task} />
        <Ago time={task.updated_at} />
      </div>
    </li>
  );
}

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { TaskRow } from "../../../contract/tasks/tasks.ts";
import { isLanded } from "../../../display/task/landing.ts";
import { behindWords } from "../../../display/task/review.ts";
import { isHeldUp, tasksNamed, waitLine } from "../../../display/task/waits.ts";
import { harmless } from "../../../display/text.ts";
import { Button } from "../../ui/controls/button.tsx";
import { Panel } from "../../ui/layout/page.tsx";
import { Ago } from "../../ui/layout/time.tsx";
import { pageOf, TasksLinked } from "../../ui/task/links.tsx";
import { Size } from "../../ui/task/size.tsx";
import { CheckedBadge, Cost, Progress, Standing, TaskBadge } from "../../ui/task/standing.tsx";
import type { Group } from "./groups.ts";

const PAGE = 50;

/** The ticked tasks by id, each with its `decision` when it was ticked. */
export type Marks = ReadonlyMap<number, string>;

interface Marking {
  marks: Marks;
  mark(ids: number[], on: boolean): void;
}

type GroupProps = Marking & { group: Group; actions?: ComponentChildren };

export function TaskGroup({ group: { name, tasks }, actions, marks, mark }: GroupProps) {
  const [limit, setLimit] = useState(PAGE);
  const shown = tasks.slice(0, limit);
  const marked = tasks.filter(({ id }) => marks.has(id)).length;
  const title = (
    <>
      <input
        type="checkbox"
        class="group-mark"
        aria-label={`Select all under ${name}`}
        checked={marked === tasks.length}
        indeterminate={marked > 0 && marked < tasks.length}
        onChange={({ currentTarget }) => mark(tasks.map(({ id }) => id), currentTarget.checked)}
      />
      {name}
      <span class={name === "Needs you" ? "count tone-attention" : "count"}>{tasks.length}</span>
    </>
  );
  return (
    <Panel flush title={title} actions={actions}>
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
  const { id, state, result_line, to_review } = task;
  const isDone = state === "done";
  return (
    <li class="task-row">
      <input
        type="checkbox"
        aria-label={`Select task ${id}`}
        checked={marks.has(id)}
        onChange={({ currentTarget }) => mark([id], currentTarget.checked)}
      />
      <div class="task-row-main">
        <a class="truncate" data-task={id} href={pageOf(task)}>{task.title}</a>
        <p class="truncate muted small">
          #{id} · {task.project_name} ·{" "}
          {task.parent_task_id ? `lane ${task.lane_id} of #${task.parent_task_id}` : task.workflow}
          {isDone && task.agent && ` · ${task.agent}`}
          <Standing task={task} before=" · " />
        </p>
        {isDone && !isLanded(task) && result_line && (
          <p class="truncate small">{harmless(result_line)}</p>
        )}
        {!task.landing && <Waits task={task} />}
      </div>
      <div class="task-row-facts small muted numeric">
        <span class="row">
          <TaskBadge task={task} />
          {isDone && <CheckedBadge task={task} />}
        </span>
        {to_review
          ? (
            <span class="task-row-size">
              <Size task={task} /> <span>{behindWords(task)}</span>
            </span>
          )
          : <Progress task={task} name={task.step_name} />}
        <Cost of={task.tree_cost} />
        <Ago time={task.updated_at} />
      </div>
    </li>
  );
}

function Waits({ task }: { task: TaskRow }) {
  const line = waitLine(task);
  if (!line) return null;
  const isInTurn = task.waits_for.every(({ reason }) => reason === "unlanded");
  const ids = task.waits_for.map(({ task_id }) => task_id);
  return (
    <p class={`small task-row-waits ${isHeldUp(task) ? "" : "muted"}`}>
      It <TasksLinked text={isInTurn ? `lands after ${tasksNamed(ids)}` : line} />
    </p>
  );
}

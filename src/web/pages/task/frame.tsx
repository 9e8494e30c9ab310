import type { ComponentChildren } from "preact";
import { notFound } from "../../../base/errors.ts";
import type { Comment } from "../../../contract/tasks/review.ts";
import type { TaskDetail } from "../../../contract/tasks/tasks.ts";
import { behindWords } from "../../../display/task/review.ts";
import { isUndecided } from "../../../task/tries.ts";
import { useQuery, useRunChanges } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { href, navigate } from "../../shell/router.ts";
import { Icon } from "../../ui/controls/icon.tsx";
import { useShortcut } from "../../ui/controls/shortcuts.tsx";
import { withControlsNamed } from "../../ui/feedback/controls-named.ts";
import { Notice } from "../../ui/feedback/states.tsx";
import { Absent } from "../../ui/layout/detail.tsx";
import { Page, Tabs } from "../../ui/layout/page.tsx";
import { AnswerForm } from "../../ui/task/answer.tsx";
import { NextLink, useDecided } from "../../ui/task/next.tsx";
import { Size } from "../../ui/task/size.tsx";
import { CheckedLine, TaskBadge } from "../../ui/task/standing.tsx";
import { Pinned } from "../review/pinned.tsx";
import { ActionBar } from "./actions/bar.tsx";
import { Attention } from "./attention.tsx";
import { TriesNotice, Waits } from "./waits.tsx";

export interface TaskView {
  task: TaskDetail;
  comments: Comment[];
}

interface FrameProps {
  id: string;
  tab: "activity" | "review";
  children(view: TaskView): ComponentChildren;
}

/** Shown while the other tab loads the task anew, so that changing tabs does not blink. */
let lastShown: TaskView | undefined;

/** What both pages of a task have: its heading, its actions and what it waits for. */
export function TaskFrame({ id, tab, children }: FrameProps) {
  const query = useQuery(
    (signal) => load(id, signal),
    [id],
    ({ type, task_id }) =>
      task_id === Number(id) || type.endsWith(".deleted") ||
      // Its cost includes its lanes'.
      (type === "task.state_changed" && !!lastShown?.task.children),
  );
  const isLoading = query.data === undefined && query.error === undefined;
  const view = lastShown = isLoading && lastShown?.task.id === Number(id) ? lastShown : query.data;
  useRunChanges(query, Number(id));
  const decided = useDecided();
  const [activity, review] = [href(`/tasks/${id}`), href(`/tasks/${id}/review`)];
  useShortcut("a", "Show the activity", () => navigate(activity));
  useShortcut("r", "Review the changes", () => navigate(review));

  if (!view) return <Absent noun="task" name={`Task ${id}`} list={href("/")} query={query} />;
  const { task, comments } = view;
  const open = comments.filter(({ state }) => state === "open").length;
  const actions = <ActionBar task={task} openComments={open} />;
  const reviewLabel = (
    <>
      Review{open > 0 && (
        <span class="count">
          {open}
          <span class="sr-only">open comments</span>
        </span>
      )}
    </>
  );
  return (
    <Page
      width="full"
      title={`#${task.id} ${task.title}`}
      heading={
        <>
          {task.title} <span class="task-number">#{task.id}</span>
        </>
      }
      lead={<Lead task={task} />}
      actions={tab === "review"
        ? <Pinned title={`#${task.id} ${task.title}`}>{actions}</Pinned>
        : actions}
    >
      <AnswerForm
        noun="task"
        asker={task}
        send={(body) => api.call("task_answer", { id: task.id, body }).then(() => decided(task.id))}
      />
      <Attention task={task} />
      <Waits task={task} />
      <TriesNotice task={task} />
      {task.warnings?.map((warning) => (
        <Notice key={warning} tone="attention" title="Warning">
          <p class="prose">{withControlsNamed(warning, task.id)}</p>
        </Notice>
      ))}
      <div class="task-tabs">
        <Tabs
          label="Views of the task"
          tabs={[
            { href: activity, label: "Activity", current: tab === "activity" },
            { href: review, label: reviewLabel, current: tab === "review" },
          ]}
        />
        <NextLink here={isUndecided(task) && task.to_review ? task.tries!.ids : [task.id]} />
      </div>
      {children(view)}
    </Page>
  );
}

async function load(text: string, signal: AbortSignal): Promise<TaskView> {
  if (!/^\d+$/.test(text)) throw notFound(`no task ${text}`);
  const request = { id: Number(text), signal };
  const [task, comments] = await Promise.all([
    api.call("task_get", { ...request, query: { measure: true } }),
    api.call("task_comment_list", request),
  ]);
  return { task, comments };
}

function Lead({ task }: { task: TaskDetail }) {
  const parent = task.parent_task_id;
  const behind = behindWords(task);
  return (
    <>
      <TaskBadge task={task} />
      {task.state === "done" && <CheckedLine task={task} />}
      {task.to_review && <Size task={task} />}
      {task.to_review && behind && <span>{behind}</span>}
      <span>{task.project_name}</span>
      {parent && <a href={href(`/tasks/${parent}`)}>Lane {task.lane_id} of #{parent}</a>}
      <span>
        <Icon name="branch" /> <code>{task.branch_name}</code> from <code>{task.base_branch}</code>
      </span>
    </>
  );
}

import { Talk } from "./talk.tsx";
import { readDiff } from "../../../client/diff.ts";
import type { TaskDetail } from "../../../contract/tasks/tasks.ts";
import type { TaskState } from "../../../task/states.ts";
import { useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { href, navigate, type PageProps, useSearchParam } from "../../shell/router.ts";
import { useShortcut } from "../../ui/controls/shortcuts.tsx";
import { Empty } from "../../ui/feedback/states.tsx";
import { ReviewNotes } from "../../ui/task/diff-summary.tsx";
import { About } from "./about.tsx";
import { TaskFrame } from "./frame.tsx";
import { TaskGraph } from "./graph.tsx";
import { RunPanel } from "./run.tsx";
import { Timeline } from "./timeline.tsx";

export function TaskPage({ params }: PageProps) {
  return (
    <TaskFrame id={params.id!} tab="activity">{({ task }) => <Activity task={task} />}</TaskFrame>
  );
}

function Activity({ task }: { task: TaskDetail }) {
  const [asked] = useSearchParam("run");
  const runs = (task.steps ?? []).toSorted((a, b) => a.id - b.id);
  // Unless a person has chosen, follow the work; a gate or a condition has nothing to show.
  const run = runs.find(({ id }) => String(id) === asked) ??
    runs.findLast(({ state, transcript_path }) => state === "running" && transcript_path) ??
    runs.findLast(({ transcript_path }) => transcript_path) ?? runs.at(-1);
  const step = (by: number) => () => {
    const next = runs[runs.indexOf(run!) + by];
    if (next) navigate(href(`/tasks/${task.id}`, { run: next.id }), { replace: true });
  };
  useShortcut("j", "Next attempt", step(1));
  useShortcut("k", "Previous attempt", step(-1));

  return (
    <>
      {RESTING.includes(task.state) && task.worktree_path && <Notes task={task} />}
      <TaskGraph task={task} runs={runs} selected={run} />
      <div class="activity">
        {run && <Timeline task={task} runs={runs} selected={run} />}
        <div class="stack activity-run">
          {run
            ? <RunPanel task={task} run={run} pinned={asked !== ""} />
            : <NothingYet task={task} />}
          <Talk task={task} />
        </div>
        <About task={task} />
      </div>
    </>
  );
}

/** Where the work can be approved or landed without a look at the review page. */
const RESTING: TaskState[] = ["awaiting_gate", "blocked", "done"];

function Notes({ task: { id, decision } }: { task: TaskDetail }) {
  const { data } = useQuery((signal) => readDiff(api, id, signal), [id, decision]);
  return data ? <ReviewNotes patch={data.patch} /> : null;
}

function NothingYet({ task: { state, queued_reason } }: { task: TaskDetail }) {
  return (
    <div class="panel">
      <Empty title="No step has run">
        {queued_reason === "dependency"
          ? <p>It starts when the tasks before it are done.</p>
          : state === "queued" && <p>It starts when a slot is free.</p>}
        {state === "paused" && <p>Resume it to start.</p>}
      </Empty>
    </div>
  );
}

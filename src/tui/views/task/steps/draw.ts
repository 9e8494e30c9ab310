import { lastLines } from "../../../../base/text.ts";
import type { StepRun, TaskDetail } from "../../../../contract/tasks/tasks.ts";
import { inStateColour, joined, roughly } from "../../../../display/format.ts";
import { reasonWords } from "../../../../display/states.ts";
import { rewoundNote } from "../../../../display/task/rewind.ts";
import { editWords, MARKS } from "../../../../display/task/run-lines.ts";
import { whyItFailed } from "../../../../display/task/transcript-text.ts";
import { paint, type Text } from "../../../../display/text.ts";
import type { Frame } from "../../../core/frame.ts";
import { type Column, columns } from "../../../layout/columns.ts";
import { money } from "../../../layout/figures.ts";
import { tallList } from "../../../layout/list.ts";

/** Kept low, to leave the screen to the output above. */
const MOST_LINES = 10;
const SUMMARY_LINES = 3;

const COLUMNS: Column[] = [
  { min: 14 },
  {},
  { optional: 3 },
  { side: "right" },
  { side: "right", optional: 2 },
  { min: 16 },
];

export function runsOf({ steps = [] }: TaskDetail): StepRun[] {
  return steps.toSorted((a, b) => a.id - b.id);
}

/** Every attempt in the order it began, then the steps still to come. */
export function drawTimeline(task: TaskDetail, cursor: number, frame: Frame): Text[] {
  const runs = runsOf(task);
  const height = Math.min(frame.height, MOST_LINES);
  const first = Math.max(0, cursor - MOST_LINES);
  const near = runs.slice(first, cursor + MOST_LINES + 1).map((run) =>
    runCells(run, runs, frame.now)
  );
  const rows = columns(COLUMNS, near, frame.width - 2);
  const next = toCome(task, runs);
  const lines = tallList(runs.length, cursor, height - next.length, (index) => [
    rows[index - first],
    ...failureLines(runs[index]!, index === cursor ? SUMMARY_LINES : 1),
  ]);
  return [...lines, ...next];
}

function runCells(run: StepRun, runs: StepRun[], now: number): Text[] {
  const mark = MARKS[run.state] ?? (run.state === "running" ? "●" : "–");
  const ms = (run.finished_at ? Date.parse(run.finished_at) : now) - Date.parse(run.started_at);
  const isGate = run.step_type === "manual";
  const why = whyItFailed(run) || reasonWords(run.skip_reason) || run.status_message;
  const state = isGate && run.state === "running" ? "waiting" : run.state;
  return [
    [inStateColour(run.state, mark), " ", run.step_id + rewoundNote(run)],
    paint.dim(joined(
      " ",
      run.iteration > 0 && `pass ${joined("/", run.iteration, run.loop_total)}`,
      run.attempt > 1 && `try ${run.attempt}`,
    )),
    paint.dim(run.agent ? joined(" ", run.agent, run.model) : isGate ? "gate" : run.step_type),
    ms >= 1000 && paint.dim(roughly(ms - ms % 1000)),
    paint.dim(money(run)),
    run.state === "failed"
      ? paint.red(why ?? state)
      : joined(" · ", state, editWords(run, runs), why !== state && why, run.loop_item),
  ];
}

function failureLines({ state, result_summary }: StepRun, count: number): Text[] {
  if (state !== "failed" || !result_summary.trim()) return [];
  return lastLines(result_summary.trimEnd(), count).split("\n").map((line) =>
    paint.dim("  │ ", line)
  );
}

function toCome(task: TaskDetail, runs: StepRun[]): Text[] {
  const ahead = (task.workflow_steps ?? []).slice(task.current_step)
    .filter(({ index }) => !runs.some((run) => run.step_index === index));
  if (ahead.length === 0 || task.finished_at) return [];
  return [paint.dim("  ○ next: ", ahead.map(({ id }) => id).join(", "))];
}

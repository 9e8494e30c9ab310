// Putting a task back to before one of its steps, and taking that back.
import { conflict, invalid } from "../../base/errors.ts";
import type { Body } from "../../contract/operations.ts";
import { changesBetween } from "../../git/changes.ts";
import { wouldDisplace } from "../../git/checkpoints.ts";
import { listPaths } from "../../git/errors.ts";
import { CANCELED, closeRuns } from "../../runs/record.ts";
import { sweep } from "../../runs/recovery.ts";
import type { MessageRecord } from "../../store/messages.ts";
import type { RunRecord } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import type { Standpoint, TaskRecord } from "../../store/task-record.ts";
import type { Workspace } from "../../store/workspaces.ts";
import { isSettled, type TaskState } from "../../task/states.ts";
import { readSnapshot, writeSnapshot } from "../../workflow/snapshot.ts";
import { finishRestoring, saveCheckpoint } from "../../workspaces/checkpoints.ts";
import { rebuildIfMissing } from "../../workspaces/make.ts";
import { repoOf } from "../../workspaces/workspace.ts";
import { refreshChecked } from "../checks/result.ts";
import type { Engine } from "../engine.ts";
import { askingGit, requireTask } from "../lookup.ts";
import {
  isWork,
  labelOf,
  noSuchStep,
  requireCheckpoint,
  type RewindPoint,
  rewindPoints,
} from "../tasks/history.ts";
import { selectionOfRun } from "../tasks/overrides.ts";
import { amend, type TaskChange } from "../transition.ts";
import { act, taskFor, withTreeLock } from "./allowed.ts";
import { withPrompt } from "./edit.ts";
import { beginPromptRound } from "../tasks/rounds.ts";
import { abortTree } from "./flow.ts";

type Request = Body<"task_rewind">;

/** Where a task is to go. `apply` stores that, and gives the runs and lanes that it has taken back. */
interface Move {
  checkpoint: string;
  apply(): { runs: RunRecord[]; lanes: TaskRecord[] };
}

/** Marks a lane whose fan-out is to run afresh. */
const TAKEN = "~";

/** Gives the task, and the command steps that had run since: their effects are not undone. */
export function rewind(engine: Engine, id: number, request: Request) {
  const { store, scheduler } = engine;
  const plan = () => {
    const task = taskFor(store, id, "rewind", request.decision);
    return {
      task,
      move: request.undo ? planUndo(store, task, request) : planRewind(engine, task, request),
    };
  };
  const work = async () => {
    const { task: { workspace }, move: { checkpoint: to } } = plan();
    await rebuildIfMissing(engine, workspace);
    // A server that a step left running could write over the files.
    await sweep(store, store.runs.marked({ task_id: id }));
    const from = await saveBeforeLeaving(engine, workspace, to);
    const { task, move } = plan();
    const taken = store.transaction(() => {
      store.workspaces.update(workspace.id, { restoring: { from, to } });
      return leave(store, task, from, move);
    });
    await finishRestoring(engine, workspace);
    await refreshChecked(engine, id);
    const commands = taken.filter((run) => run.step_type === "command" && run.pid !== null);
    return { task: requireTask(store, id), commands: [...new Set(commands.map(labelOf))] };
  };
  plan();
  return withTreeLock(engine, id, () => scheduler.occupy(id, () => askingGit(conflict, work)));
}

/** Refuses if going to the checkpoint `to` would write over a file that no checkpoint may hold. */
async function saveBeforeLeaving(
  engine: Engine,
  workspace: Workspace,
  to: string,
): Promise<string> {
  const repo = repoOf(engine, workspace);
  await requireCheckpoint(repo, to);
  const { id, left } = await saveCheckpoint(engine, workspace);
  const worktree = engine.git.at(workspace.path);
  const lost: string[] = [];
  for (const change of await changesBetween(repo, id, to)) {
    if (left.includes(change.path) || await wouldDisplace(worktree, change)) lost.push(change.path);
  }
  if (lost.length === 0) return id;
  throw conflict(`rewinding would write over files that cannot be saved: ${listPaths(lost)}`, {
    hint: `Move them out of ${workspace.path} first.`,
  });
}

function leave(store: Store, task: TaskRecord, checkpoint: string, move: Move): RunRecord[] {
  const { state, current_step, retry_floor, extra_work, lane_progress, checked } = task;
  const snapshot = store.tasks.snapshot(task.id);
  const ids = (rows: { id: number }[]) => rows.map(({ id }) => id);
  const before_rewind = {
    ...{ checkpoint, state, snapshot },
    values: { current_step, retry_floor, extra_work, lane_progress, checked },
    runs: {
      last: store.runs.lastId(),
      taken: ids(store.runs.ofTask(task.id).filter((run) => run.rewound)),
    },
    lanes: {
      last: store.tasks.lastId(),
      taken: ids(store.tasks.children(task.id).filter(isTaken)),
    },
  };
  closeRuns(store, store.runs.open(task.id), CANCELED);
  const { runs, lanes } = move.apply();
  for (const run of runs) store.runs.update(run.id, { rewound: true });
  for (const lane of lanes) {
    if (!isSettled(lane.state)) abortTree(store, lane);
    amend(store, lane, { parent_step: TAKEN + lane.parent_step });
  }
  amend(store, task, { before_rewind });
  return runs;
}

function planRewind(engine: Engine, task: TaskRecord, { to, prompt, paused }: Request): Move {
  const { store } = engine;
  if (!to) throw invalid("a rewind takes either to or undo");
  const { workflow } = readSnapshot(store.tasks.snapshot(task.id));
  const namesOf = ({ first, stepIds }: RewindPoint) =>
    [workflow?.steps[first.step_index]?.id ?? [], stepIds].flat();
  const points = rewindPoints(store, task);
  const point = points.findLast((point) => namesOf(point).includes(to));
  if (!point || !workflow) throw noSuchStep(task, to, points.flatMap(namesOf));
  const { first, checkpoint } = point;
  const isRound = first.step_index >= task.outline.length;
  const edited = prompt !== undefined && !isRound &&
    withPrompt(workflow, first.step_index, to, prompt, task);
  const said = isRound && prompt === undefined ? saidIn(store, first) : [];
  const atRest = { ...task, extra_work: { rounds: task.extra_work.rounds, open: [] } };
  const change = isRound
    ? beginPromptRound(store, atRest, prompt ?? promptOf(first, said), {
      selection: selectionOfRun(first),
    })
    : { extra_work: atRest.extra_work, current_step: first.step_index };
  return {
    checkpoint,
    apply() {
      if (edited) store.tasks.saveSnapshot(task.id, writeSnapshot(edited));
      attachAgain(store, task, said);
      const runs = store.runs.standing(task.id).filter((run) => run.id >= first.id && isWork(run));
      const lanes = standingLanes(store, task)
        .filter((lane) =>
          runs.some((run) => lane.parent_step === `${run.step_index}:${run.step_id}`)
        );
      const afresh = { lane_progress: null, attended: null, edited_step: edited ? to : null };
      requeueAs(store, task, paused ? "paused" : "queued", { ...change, ...afresh });
      return { runs, lanes };
    },
  };
}

/** What was said to any attempt of the round that `first` began, and is not still to be sent. */
function saidIn(store: Store, first: RunRecord): MessageRecord[] {
  return store.messages.of(first).filter(({ state, text, run_id }) =>
    text && state !== "waiting" && run_id !== null &&
    store.runs.get(run_id)?.step_index === first.step_index
  );
}

/** With what was `said`, which may be all that the run was asked. */
function promptOf(run: RunRecord, said: MessageRecord[]): string {
  if (run.rendered_prompt && !run.input_truncated) {
    return [run.rendered_prompt, ...said.map(({ text }) => text)].join("\n\n");
  }
  const why = run.input_truncated
    ? "that prompt was too long to be kept"
    : "that work had no prompt to give again";
  throw invalid(why, { field: "prompt", hint: "Give one with --prompt." });
}

/** Words that have become a prompt bring their files, as any follow-up's prompt does. */
function attachAgain(store: Store, { id: task_id }: TaskRecord, said: MessageRecord[]): void {
  const attached = store.messages.of({ task_id })
    .flatMap(({ text, files }) => text ? [] : files.map(({ path }) => path));
  const files = said.flatMap(({ files }) => files).filter(({ path }) => !attached.includes(path));
  if (files.length > 0) store.messages.insert({ task_id, text: "", files, created_at: Date.now() });
}

/** It comes to rest where it was. One that was blocked is paused, as running on could be a retry. */
function planUndo(store: Store, task: TaskRecord, { to, prompt, paused }: Request): Move {
  if (to !== undefined || prompt !== undefined) throw invalid("undo takes neither to nor prompt");
  if (!task.before_rewind) throw conflict(`task ${task.id} has not been rewound`);
  const { checkpoint, state, snapshot, values, ...before } = task.before_rewind;
  return {
    checkpoint,
    apply() {
      const stood = ({ last, taken }: Standpoint["runs"], id: number) =>
        id <= last && !taken.includes(id);
      const runs = store.runs.standing(task.id).filter((run) =>
        isWork(run) && !stood(before.runs, run.id)
      );
      const lanes = standingLanes(store, task).filter(({ id }) => !stood(before.lanes, id));
      for (const { id, rewound } of store.runs.ofTask(task.id)) {
        if (rewound && stood(before.runs, id)) store.runs.update(id, { rewound: false });
      }
      for (const lane of store.tasks.children(task.id).filter(isTaken)) {
        if (stood(before.lanes, lane.id)) {
          amend(store, lane, { parent_step: lane.parent_step!.slice(1) });
        }
      }
      store.tasks.saveSnapshot(task.id, snapshot);
      const extra_work = { ...values.extra_work, rounds: task.extra_work.rounds };
      const goesOn = !paused && (state === "done" || state === "awaiting_gate");
      const rest = state === "aborted" ? state : goesOn ? "queued" : "paused";
      requeueAs(store, task, rest, { ...values, extra_work, edited_step: null });
      return { runs, lanes };
    },
  };
}

function standingLanes(store: Store, { id }: TaskRecord): TaskRecord[] {
  return store.tasks.children(id).filter((lane) => !isTaken(lane));
}

function isTaken({ parent_step }: TaskRecord): boolean {
  return parent_step!.startsWith(TAKEN);
}

/** By way of the queue, which every state at rest leads to. */
function requeueAs(store: Store, task: TaskRecord, state: TaskState, change: TaskChange): void {
  const queued = act(store, task, "queued", change);
  if (state !== "queued") act(store, queued, state);
}

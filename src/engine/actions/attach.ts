// Holding a task while a person works in its agent's own program.
import { conflict } from "../../base/errors.ts";
import type { Output } from "../../contract/operations.ts";
import { statePhrase } from "../../display/states.ts";
import { filesAsTree } from "../../git/files-tree.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import {
  type Attachment,
  beginWork,
  changeWork,
  endWork,
  openWork,
} from "../../task/extra-work.ts";
import { holderOf } from "../../task/holds.ts";
import { holdsSlot } from "../../task/states.ts";
import { saveCheckpoint } from "../../workspaces/checkpoints.ts";
import { rebuildIfMissing } from "../../workspaces/make.ts";
import { hostWorkplace } from "../../workspaces/place/workplace.ts";
import type { Engine } from "../engine.ts";
import { askingGit, requireTask } from "../lookup.ts";
import { RUN_IDS } from "../run/own.ts";
import { agentRunsOf } from "../sessions/sessions.ts";
import { containerOf } from "../tasks/container.ts";
import { FOLLOW_UP, stoppedIn } from "../tasks/position.ts";
import { planRevision } from "../tasks/revision-plan.ts";
import { beginPromptRound, beginRevision } from "../tasks/rounds.ts";
import { amend, openAttempts, subjectOf } from "../transition.ts";
import { act, held, withTreeLock } from "./allowed.ts";
import { readmit } from "./retry.ts";

/** For the agent, should the check fail. */
const PASS_THE_CHECK = "The user has worked on the files with you. Keep what was done, and fix " +
  "what makes the check fail.";

export function isAttached(store: Store, id: number): boolean {
  return openWork(requireTask(store, id), "attachment") !== undefined;
}

export function attach(engine: Engine, id: number): Promise<Output<"task_attach">> {
  const { store, scheduler } = engine;
  return withTreeLock(engine, id, async () => {
    const asked = requireTask(store, id);
    commandFor(engine, asked);
    const wasUnderWay = holdsSlot(asked.state) || asked.state === "queued";
    if (wasUnderWay) amend(store, asked, { pause_requested: true });
    if (holdsSlot(asked.state)) await scheduler.interrupt(id);
    const task = hold(store, requireTask(store, id), wasUnderWay && !asked.pause_requested);
    try {
      const argv = commandFor(engine, { ...task, ...endWork(task) });
      await askingGit(conflict, () => scheduler.occupy(id, () => noteFiles(engine, task)));
      const env = hostWorkplace(engine, task.workspace).environment({});
      return { argv, cwd: task.workspace.path, env };
    } catch (error) {
      release(store, id, false);
      throw error;
    }
  });
}

/** Refuses a task that has no session to open, or cannot be stopped for it. */
function commandFor(engine: Engine, task: TaskRecord): string[] {
  const { store, agents } = engine;
  const { id, state } = task;
  const refusal = `cannot attach to task ${id}`;
  const refuse = (why: string, hint?: string) =>
    conflict(`${refusal}: ${why}`, { details: { state }, hint });
  const holder = holderOf(task);
  if (holder) throw held(refusal, task, holder);
  if (state === "archived" || state === "awaiting_children") {
    throw refuse(`it is ${statePhrase(state)}`);
  }
  const command = openAttempts(store, id).find(({ agent }) => agent === null);
  if (command) {
    const hint = `Let that end first: vincent task pause ${id}`;
    throw refuse(`its running step, "${command.step_name}", is not an agent`, hint);
  }
  const talk = `Talk to it here: vincent task say ${id} TEXT`;
  const run = agentRunsOf(store, task).findLast((run) => !run.rewound && run.session_id);
  if (!run) throw refuse("no agent has a session in it yet", talk);
  if (containerOf(engine, task)) throw refuse("its agent runs in a container", talk);
  if (run.work_dir && run.work_dir !== task.workspace.path) {
    throw refuse("its worktree has moved since the session began", talk);
  }
  const argv = agents.interactive(run.agent!, run.session_id!);
  if (!argv) throw refuse(`no interactive program is known for ${run.agent}`, talk);
  return argv;
}

function hold(store: Store, task: TaskRecord, wasUnderWay: boolean): TaskRecord {
  return store.transaction(() => {
    const still = task.state === "queued" ? act(store, task, "paused") : task;
    const work = beginWork(still, { kind: "attachment", wasUnderWay });
    store.events.append("task.attachment_changed", { attached: true }, subjectOf(task));
    return amend(store, still, { ...work, pause_requested: false });
  });
}

async function noteFiles(engine: Engine, { id, workspace }: TaskRecord): Promise<void> {
  await rebuildIfMissing(engine, workspace);
  const tree = await filesAsTree(engine.git.at(workspace.path));
  const { id: checkpoint } = await saveCheckpoint(engine, workspace, tree);
  const task = requireTask(engine.store, id);
  const attachment = openWork(task, "attachment");
  if (!attachment) throw conflict(`task ${id} was cancelled meanwhile`);
  amend(engine.store, task, changeWork(task, { ...attachment, found: { tree, checkpoint } }));
}

/** Lets the task go on: with its check if the files have changed, and otherwise as it would have. */
export function detach(engine: Engine, id: number): Promise<TaskRecord> {
  const { store, git } = engine;
  return withTreeLock(engine, id, async () => {
    const task = requireTask(store, id);
    const found = openWork(task, "attachment")?.found;
    const worktree = git.at(task.workspace.path);
    const now = found && await worktree.exists() &&
      await askingGit(conflict, () => filesAsTree(worktree));
    return release(store, id, !!now && now !== found?.tree);
  });
}

function release(store: Store, id: number, hasChanged: boolean): TaskRecord {
  const attached = requireTask(store, id);
  const attachment = openWork(attached, "attachment");
  if (!attachment) return attached;
  return store.transaction(() => {
    store.events.append("task.attachment_changed", { attached: false }, subjectOf(attached));
    const task = amend(store, attached, { ...endWork(attached), decision: attached.decision + 1 });
    const checked = hasChanged ? checkWork(store, task, attachment.found!) : task;
    return checked.state === "paused" && attachment.wasUnderWay
      ? act(store, checked, "queued")
      : checked;
  });
}

/** What was changed counts as an attempt at the agent step that the task stopped in, or as a round. */
function checkWork(store: Store, task: TaskRecord, found: Required<Attachment>["found"]) {
  const attended = (step: string) => ({ attended: { step, checkpoint: found.checkpoint } });
  const { state } = task;
  if (state === "done" || state === "aborted") {
    const round = beginPromptRound(store, task, PASS_THE_CHECK, { returnTo: state });
    return act(store, task, "queued", { ...round, ...attended(FOLLOW_UP) });
  }
  if (state === "awaiting_gate") {
    const plan = planRevision(store, task, PASS_THE_CHECK, {});
    const round = beginRevision(task, plan, { returnTo: state, comments: [], before: found.tree });
    return act(store, task, "queued", { ...round, ...attended(RUN_IDS.revision) });
  }
  const run = stoppedIn(store, task);
  const marked = run?.agent ? amend(store, task, attended(run.step_id)) : task;
  return state === "blocked" ? readmit(store, marked) : marked;
}

// Asking for a task to be brought up to date with its base and its predecessors.
import { conflict } from "../../base/errors.ts";
import type { Body } from "../../contract/operations.ts";
import { unfetchedWarnings } from "../../display/task/facts.ts";
import { waitWords } from "../../display/task/waits.ts";
import { baseMissing, listPaths } from "../../git/errors.ts";
import type { Repo } from "../../git/git.ts";
import { differ, makeCommit } from "../../git/landing/commit.ts";
import { findUnlanded } from "../../git/landing/unlanded.ts";
import { findBranch, findCommit, isAncestor } from "../../git/refs.ts";
import { assertOnBranch } from "../../git/status.ts";
import { refuseIfHalted } from "../../runs/clock.ts";
import type { Caller } from "../../runs/credential.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { checkedOf } from "../../task/checked.ts";
import { beginWork, nextRound } from "../../task/extra-work.ts";
import { readSnapshot, writeSnapshot } from "../../workflow/snapshot.ts";
import { allSteps } from "../../workflow/walk.ts";
import { saveCheckpoint } from "../../workspaces/checkpoints.ts";
import { freshBase } from "../../workspaces/fresh-base.ts";
import { rebuildIfMissing } from "../../workspaces/make.ts";
import { refreshChecked } from "../checks/result.ts";
import { Scratch } from "../dependencies/merging.ts";
import { Predecessors, recordStart } from "../dependencies/start.ts";
import { waitsToStart } from "../dependencies/waits.ts";
import type { Engine } from "../engine.ts";
import { askingGit, requireTask } from "../lookup.ts";
import { RUN_IDS } from "../run/own.ts";
import { limitsAfter } from "../tasks/limits.ts";
import { planRevision } from "../tasks/revision-plan.ts";
import { historyOf } from "../tasks/work-product.ts";
import type { TaskChange } from "../transition.ts";
import { act, taskFor, withTreeLock } from "./allowed.ts";
import { archiveRefusal as withReason } from "./archive.ts";

const FIX_THE_CHECK = "The base branch, with any work that this task builds on, has been merged " +
  "into the task, and the check now fails. Keep the intent of both, and fix what makes it fail.";

/** A conflict is found here, so that a refusal leaves the task as it was. */
export function sync(engine: Engine, id: number, request: Body<"task_sync">, caller?: Caller) {
  const { store, scheduler } = engine;
  const { resolve = false } = request;
  return withTreeLock(engine, id, async () => {
    const asked = taskFor(store, id, "sync");
    assertPredecessorsReady(store, asked);
    const prepare = (signal: AbortSignal) =>
      askingGit(withReason, () => findMerge(engine, asked, signal));
    const { commit, conflicts, warnings } = await scheduler.occupy(id, prepare).catch(
      refuseIfHalted,
    );
    if (conflicts.length > 0 && !resolve) throw conflictRefusal(asked, commit!, conflicts);

    if (!commit) await refreshChecked(engine, id);
    const task = taskFor(store, id, "sync");
    const isUpToDate = !commit;
    if (isUpToDate && checkedOf(task.checked) === "passed") return { task, isUpToDate, warnings };
    const change = {
      ...beginSync(store, task, commit, resolve),
      ...limitsAfter(store, task, {}, caller),
    };
    return { task: act(store, task, "queued", change), isUpToDate, warnings };
  });
}

function assertPredecessorsReady(store: Store, task: TaskRecord): void {
  const waits = waitsToStart(store, task);
  if (waits.length === 0) return;
  throw conflict(`cannot sync task ${task.id} yet: ${waitWords(waits)}`, {
    details: { state: task.state, reason: "dependency" },
  });
}

/** The commit to merge, unless the task has all of it. It is on record from here on. */
async function findMerge(engine: Engine, task: TaskRecord, signal: AbortSignal) {
  const { store, git } = engine;
  const { workspace } = task;
  await rebuildIfMissing(engine, workspace);
  const worktree = git.at(workspace.path);
  await assertOnBranch(worktree, workspace.branch);
  await using scratch = new Scratch(engine, workspace, signal);
  const predecessors = new Predecessors(engine, task);
  const base = await findBranch(scratch.repo, workspace.base_branch);
  if (!base) throw baseMissing(scratch.repo.path, workspace.base_branch);
  const { sha, refresh } = await freshBase(engine, workspace, base, { fetch: true, signal });
  const warnings = unfetchedWarnings(refresh, base.name);
  const target = await predecessors.over(sha, scratch, { mayLag: false });
  if (predecessors.haveChanged()) {
    throw conflict(`a task before task ${task.id} has changed meanwhile`, { hint: "Try again." });
  }

  const { start, from } = await findUnlanded(worktree, historyOf(task));
  const had = await findCommit(worktree, from) ?? start;
  if (await isAncestor(worktree, sha, "HEAD") && !await differ(worktree, had, target.commit)) {
    return { commit: undefined, conflicts: [], warnings };
  }
  const commit = await mergeable(worktree, had, target.commit);
  const present = requireTask(store, task.id);
  recordStart(store, task, {
    builds_on: { ...present.builds_on, ...target.builds_on },
    starts: [...present.workspace.starts, ...commit === sha ? [] : [commit]],
  });
  const { id: files } = await saveCheckpoint(engine, workspace);
  const merged = await scratch.merge({ onto: files, commit, bases: [had] });
  return { commit, conflicts: "conflicts" in merged ? merged.conflicts : [], warnings };
}

/**
 * A commit with the files of `target`, whose merge brings just what has changed since `had`. Git
 * would find an older merge base where work was squashed or stood in for, and conflict over it.
 */
async function mergeable(worktree: Repo, had: string, target: string): Promise<string> {
  if (await isAncestor(worktree, had, target)) return target;
  const message = "What the task now builds on";
  const parents = [had, target];
  return await makeCommit(worktree, {
    tree: `${target}^{tree}`,
    parents,
    message,
    throwaway: true,
  });
}

function conflictRefusal({ id, state, workspace }: TaskRecord, commit: string, paths: string[]) {
  return conflict(`task ${id} conflicts with what it builds on, in: ${listPaths(paths)}`, {
    details: { state, reason: "merge_conflict", paths: JSON.stringify(paths.slice(0, 200)) },
    hint: `Have its agent resolve that: vincent task sync ${id} --resolve\n` +
      `Or commit its files in ${workspace.path}, and do it yourself: git merge ${
        commit.slice(0, 12)
      }`,
  });
}

/** Its one step has the checks of the last agent step, as a revision's has, or else a command's. */
function beginSync(
  store: Store,
  task: TaskRecord,
  commit: string | undefined,
  resolve: boolean,
): TaskChange {
  const { workflow, fields, loop } = planRevision(store, task, FIX_THE_CHECK, {});
  const steps = workflow.steps.map((step) => ({
    ...step,
    ...step.type === "agent" && !step.check && lastCommandCheck(store, task),
    id: RUN_IDS.sync,
  }));
  const work = beginWork(task, {
    ...{ kind: "sync", commit, resolve, fields, loop },
    round: nextRound(task),
    snapshot: writeSnapshot({ ...workflow, steps }),
    cursor: 0,
    selection: {},
    returnTo: task.state === "done" ? "done" : "aborted",
  });
  return { ...work, lane_progress: null, edited_step: null };
}

/** An agent step's check cannot have a shell or variables of its own. */
function lastCommandCheck(store: Store, { id, outline }: TaskRecord) {
  const run = store.runs.standing(id)
    .findLast(({ checked_by, step_index }) => checked_by === "step" && step_index < outline.length);
  const steps = readSnapshot(store.tasks.snapshot(id)).workflow?.steps ?? [];
  const step = allSteps(steps).find(({ step }) => step.id === run?.step_id)?.step;
  if (step?.type !== "command" || step.shell || step.env || run?.iteration) return {};
  return { check: step.check, check_timeout: step.check_timeout };
}

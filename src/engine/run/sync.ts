// A sync at work: the merge, and after the setup, the check.
import { removeTree } from "../../disk/tree.ts";
import { changesBetween } from "../../git/changes.ts";
import { goToCheckpoint } from "../../git/checkpoints.ts";
import { gitError, listPaths } from "../../git/errors.ts";
import { incidentalPaths } from "../../git/files-tree.ts";
import type { Repo } from "../../git/git.ts";
import { differ } from "../../git/landing/commit.ts";
import { abortMerge, concludeMerge, mergeCommit } from "../../git/merge.ts";
import { takeBack } from "../../git/protected.ts";
import { assertOnBranch } from "../../git/status.ts";
import type { Report } from "../../runs/execute.ts";
import { changeWork, openWork, type Sync } from "../../task/extra-work.ts";
import type { BlockReason } from "../../task/reasons.ts";
import type { AgentStep } from "../../workflow/model.ts";
import { saveCheckpoint } from "../../workspaces/checkpoints.ts";
import { guessedSetupFile, reach } from "../../workspaces/ready/stage.ts";
import { requireTask } from "../lookup.ts";
import { WorkRefused } from "../outgoing/errors.ts";
import { commitWork, snapshotOf } from "../outgoing/prepare.ts";
import { requireCheckpoint } from "../tasks/history.ts";
import { runIndex } from "../tasks/position.ts";
import { amend } from "../transition.ts";
import { attempt } from "./attempt.ts";
import { ADVANCE, type Block, block, type Outcome } from "./outcome.ts";
import { runResolver } from "./resolver.ts";
import type { Site } from "./site.ts";

const SITUATION = `The base branch of the task below, with any work that the task builds on, is \
being merged into the task, and the merge that is open in this worktree has conflicts. HEAD is the \
task; the other side is the base.`;

type Place = Pick<Site, "services" | "task" | "workplace" | "signal">;

/** The merge is made whole or taken back, after a crash too. Gives why it was not made. */
export async function mergeForSync(sync: Sync, place: Place): Promise<Block | undefined> {
  const { services, task } = place;
  const { commit, resolve } = sync;
  if (!commit) return undefined;
  // As in a landing: a hook can be a file that the agent wrote.
  const worktree = services.git.withoutHooks().at(task.workspace.path);
  if (sync.before) await takeBackMerge(place, worktree, sync.before);
  await assertOnBranch(worktree, task.workspace.branch);
  await commitLeftovers(place, worktree);
  await undoSetup(worktree, commit);
  const { id: before } = await saveCheckpoint(services, task.workspace);
  note(place, { before });

  await using undo = new AsyncDisposableStack();
  undo.defer(() => takeBackMerge(place, worktree, before));
  const fault = await merge(place, worktree, commit, resolve);
  if (fault !== undefined) return block("merge_conflict", fault);
  note(place, { commit: undefined, before: undefined });
  undo.move();
}

async function merge(place: Place, worktree: Repo, commit: string, resolve: boolean) {
  const { services, task, workplace, signal } = place;
  const message = `Merge ${task.workspace.base_branch} into task ${task.id}`;
  const merged = await mergeCommit(worktree, { commit }, message);
  if (merged.kind === "merged") return undefined;
  const { paths } = merged;
  const cause = `The merge has conflicts in: ${listPaths(paths)}`;
  if (!resolve) return cause;
  const occasion = { services, task, signal, index: runIndex(task), name: "sync" };
  const fault = await runResolver(occasion, workplace, { situation: SITUATION, commit, paths });
  if (fault !== undefined) return `${cause}\n${fault}`;
  // Only these: a submodule is still at its old commit, and the setup's files are no work.
  const stdin = paths.map((path) => `${path}\0`).join("");
  await worktree.must(["update-index", "--add", "--remove", "-z", "--stdin"], { stdin });
  await concludeMerge(worktree, { stageAll: false });
}

/** Suspect files stay uncommitted, for the landing to judge. */
async function commitLeftovers({ services, task, signal }: Place, worktree: Repo): Promise<void> {
  const snapshot = await snapshotOf(worktree);
  const { id } = await saveCheckpoint(services, task.workspace, snapshot.files);
  const { tree } = await requireCheckpoint(worktree, id);
  const needsCommit = !!snapshot.merging || await differ(worktree, snapshot.head, tree);
  const work = { ...snapshot, tree, needsCommit, excluded: [], uncommitted: [] };
  await commitWork(services, task, work, signal).catch((error) => {
    throw error instanceof WorkRefused ? gitError(error.message, error.hint) : error;
  });
}

/** The worktree is to be made ready again, and what its setup wrote must not stop the merge. */
async function undoSetup(worktree: Repo, commit: string): Promise<void> {
  await reach(worktree, "new");
  await removeTree(await guessedSetupFile(worktree));
  const incidental = await incidentalPaths(worktree);
  const coming = await changesBetween(worktree, "HEAD", commit);
  await takeBack(worktree, "HEAD", coming.filter(({ path }) => incidental.has(path)));
}

async function takeBackMerge(place: Place, worktree: Repo, before: string): Promise<void> {
  const { services, task: { workspace } } = place;
  await abortMerge(worktree);
  const { id: present } = await saveCheckpoint(services, workspace);
  await goToCheckpoint(
    worktree,
    workspace.branch,
    present,
    await requireCheckpoint(worktree, before),
  );
  note(place, { before: undefined });
}

/** A cancel may have ended the sync already. */
function note({ services: { store }, task: { id } }: Place, change: Partial<Sync>): void {
  const task = requireTask(store, id);
  const sync = openWork(task, "sync");
  if (sync) amend(store, task, changeWork(task, { ...sync, ...change }));
}

/** Runs the checks of the round's one step. Only with `resolve` does its agent get a failure. */
export async function checkSynced(
  { resolve }: Sync,
  site: Site,
  interpret: () => Promise<Outcome>,
): Promise<Outcome> {
  const step = site.workflow.steps[0] as AgentStep;
  const sinceRetry = site.journal.of(step.id, site).filter(({ id }) => id > site.task.retry_floor);
  if (resolve && sinceRetry.some(({ state }) => state === "failed")) return await interpret();
  if (sinceRetry.at(-1)?.state === "succeeded") return ADVANCE;
  const result_summary = `Up to date with ${site.task.workspace.base_branch}.`;
  const merged: Report = { verdict: { kind: "succeeded" }, facts: { result_summary } };
  const run = await attempt(step, site, {
    settings: { step_type: "command" },
    isByHand: true,
    prepare: () => ({ inputs: {}, perform: () => Promise.resolve(merged) }),
  });
  site.signal.throwIfAborted();
  if (run.state === "succeeded") return ADVANCE;
  if (resolve) return await interpret();
  return block(run.failure_reason as BlockReason, run.failure_detail ?? "");
}

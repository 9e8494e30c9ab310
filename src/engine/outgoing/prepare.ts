// Readies a task's branch to leave: for a landing, a push, or the merge of a lane.
import { join } from "node:path";
import { plural } from "../../base/text.ts";
import { statOf } from "../../disk/lookup.ts";
import { type Change, changesBetween, changesMadeBy, isDeletion } from "../../git/changes.ts";
import { filesAsTree } from "../../git/files-tree.ts";
import type { Repo } from "../../git/git.ts";
import { ignoredAmong } from "../../git/ignored.ts";
import { commitTree, UNHOOKED } from "../../git/landing/commit.ts";
import { assertCommittable } from "../../git/landing/committable.ts";
import { openMerge } from "../../git/merge.ts";
import { commitsBeyond } from "../../git/objects.ts";
import { findBranch, findCommit } from "../../git/refs.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { repoOf } from "../../workspaces/workspace.ts";
import type { Resources, Services } from "../services.ts";
import { assertAllMatch, choiceFor, type Choices, lessExcluded } from "./choices.ts";
import { suspectFiles } from "./errors.ts";
import { type Rewrite, rewriteHistory } from "./history.ts";
import { passPreCommit } from "./pre-commit.ts";
import { findSuspects } from "../../workspaces/suspects.ts";

/** A task's work as it stands. */
export interface Snapshot {
  worktree: Repo;
  /** The branch's commit. */
  head: string;
  /** The tree of its files, committed or not. */
  files: string;
  /** The commit that is being merged, if a merge is open. */
  merging?: string;
}

/** How the work is to leave. */
export interface Departure {
  /** Where the work starts. */
  start: string;
  /** Those given now, which must each match something, and all that apply. */
  choices?: { given: Choices; all: Choices };
  /** What a person can do about suspect files. */
  hint: string;
  /** Set if the commits leave too, and not only their result. */
  history?: {
    /** The commit of the branch that has left already. */
    sent?: string;
    /** Set if the others cannot be rewritten: what to do instead of excluding a path of theirs. */
    instead?: string;
  };
}

/** Work that may leave. */
export interface Judged extends Snapshot {
  /** `files`, less `excluded`. */
  tree: string;
  excluded: string[];
  /** The paths in which `tree` differs from `head`. */
  uncommitted: string[];
  /** True for an open merge too, even one that changes nothing. */
  needsCommit: boolean;
  /** Set if commits that leave hold something that is excluded. */
  rewrite?: Rewrite;
}

export async function snapshotOf(worktree: Repo): Promise<Snapshot> {
  await assertCommittable(worktree);
  const head = (await findCommit(worktree, "HEAD"))!;
  const merging = (await openMerge(worktree))?.commit;
  return { worktree, head, merging, files: await filesAsTree(worktree) };
}

/** For a task that has only its branch, which is at `head`. It must not be given to `commitWork`. */
export async function snapshotAt(repo: Repo, head: string): Promise<Snapshot> {
  return { worktree: repo, head, files: (await repo.must(["rev-parse", `${head}^{tree}`])).text };
}

/** Throws `WorkRefused` over whatever should not leave. It changes nothing. */
export async function judgeWork(
  { store, git }: Resources,
  task: TaskRecord,
  snapshot: Snapshot,
  { start, choices, hint, history: travel }: Departure,
): Promise<Judged> {
  const { worktree, head, files, merging } = snapshot;
  const { given = new Map(), all = given } = choices ?? {};
  const known = [...await baseTips(worktree, task), ...travel?.sent ? [travel.sent] : []];
  const tips = merging ? [head, merging] : [head];
  const kept = [task.workspace.base_sha!, ...task.workspace.starts, ...known];
  const commits = await commitsBeyond(worktree, tips, kept);
  const past = await changesMadeBy(worktree, commits);
  assertAllMatch(given, pathsOf([...await changesBetween(worktree, start, files), ...past]));

  const isExcluded = (path: string) => choiceFor(all, path) === "exclude";
  const held = travel ? pathsOf(past.filter((each) => !isDeletion(each))).filter(isExcluded) : [];
  if (travel?.instead && held.length > 0) throw cannotExclude(held, travel.instead);

  const { tree, excluded } = await lessExcluded(worktree, start, files, all);
  const suspects = await findSuspects({
    checkout: repoOf({ store, git }, task.workspace),
    ...{ worktree, start, tree, known, history: travel ? commits : [] },
    isSettled: (path) => isExcluded(path) || choiceFor(given, path) === "include",
  });
  if (suspects.length > 0) {
    const headline = `Task ${task.id} would add ${plural(suspects.length, "suspect path")}:`;
    throw suspectFiles(headline, suspects, hint);
  }
  const uncommitted = pathsOf(await changesBetween(worktree, head, tree));
  return {
    ...snapshot,
    tree,
    excluded,
    uncommitted,
    needsCommit: uncommitted.length > 0 || !!merging,
    rewrite: held.length > 0 ? { start, choices: all, kept } : undefined,
  };
}

/** Commits what is uncommitted through the pre-commit hook, and gives the branch's tip. */
export async function commitWork(
  services: Services,
  task: TaskRecord,
  work: Judged,
  signal: AbortSignal,
): Promise<string> {
  const { worktree, head, tree, rewrite } = work;
  let tip = head;
  if (work.needsCommit) {
    await passPreCommit(services, task, work, signal);
    signal.throwIfAborted();
    tip = await commitTree(worktree, head, tree, task.title);
    await keepInSight(worktree, work.excluded);
  }
  return rewrite ? await rewriteHistory(worktree, tip, rewrite) : tip;
}

/** An ignored file is removed with its worktree unasked, unless git is told that it is work. */
async function keepInSight(worktree: Repo, excluded: string[]): Promise<void> {
  const ignored = [...await ignoredAmong(worktree, excluded)];
  const present = ignored.filter((path) => statOf(join(worktree.path, path)));
  if (present.length === 0) return;
  const stdin = present.map((path) => `:(literal)${path}\0`).join("");
  const flags = ["--intent-to-add", "--force", "--pathspec-from-file=-", "--pathspec-file-nul"];
  await worktree.must(["add", "--sparse", ...flags], { ...UNHOOKED, stdin });
}

/** The base's commit, and its upstream's. */
export async function baseTips(repo: Repo, task: TaskRecord): Promise<string[]> {
  const base = await findBranch(repo, task.workspace.base_branch);
  const upstream = base?.upstream && await findCommit(repo, base.upstream.tracking);
  return [base?.commit, upstream].filter((commit) => commit !== undefined);
}

function pathsOf(changes: Change[]): string[] {
  return [...new Set(changes.map(({ path }) => path))];
}

function cannotExclude(paths: string[], hint: string) {
  const suspects = paths.map((path) => ({ path, why: "is in a commit of the task" }));
  return suspectFiles("What is excluded would still leave, as history:", suspects, hint);
}

import { changesBetween } from "../../git/changes.ts";
import { type Blend, blend, blendedTree, sides } from "../../git/landing/blend.ts";
import { differ, lineTo, makeCommit, type OldCommit, treeWith } from "../../git/landing/commit.ts";
import { isAncestor, treeOf } from "../../git/refs.ts";
import { type Landing, short } from "./landing.ts";
import { landingMessage } from "./message.ts";
import { Refusal } from "./refusal.ts";
import { conflictRefusal, resolveConflict } from "./resolve.ts";
import { scratchAt } from "./scratch.ts";
import { outside, type Work } from "./work.ts";
import { hasAllOf } from "../../git/objects.ts";

/** The commit that the base is to become: `onto` with the task's diff. No branch leads to it yet. */
export async function buildResult(landing: Landing, work: Work, onto: string): Promise<string> {
  const { repo } = landing;
  if (!await differ(repo, work.from, work.tip)) throw nothingToLand(landing, work);
  const { strategy } = landing.claim();
  if (strategy !== "squash") await assertOnlyOwnHistory(landing, work, onto);
  const result = await byStrategy(landing, work, { onto, commit: work.tip, bases: [work.from] });
  if (await differ(repo, onto, result)) return result;
  throw nothingToLand(landing, work);
}

async function byStrategy(landing: Landing, work: Work, whole: Blend): Promise<string> {
  const { repo } = landing;
  const { onto } = whole;
  const commit = async (tree: string, ...parents: string[]) =>
    makeCommit(repo, { tree, parents, message: await landingMessage(landing, work) });
  switch (landing.claim().strategy) {
    case "squash":
      return await commit(await merge(landing, whole), onto);
    case "rebase":
      return await replayAsWhole(landing, work, whole);
    case "merge": {
      if (await isAncestor(repo, work.start, onto)) {
        return await commit(await merge(landing, whole), onto, work.tip);
      }
      // Its branch holds stand-ins for other tasks, or another base, which must not come along.
      const replayed = await replayAsWhole(landing, work, whole);
      return replayed === onto ? onto : await commit(`${replayed}^{tree}`, onto, replayed);
    }
  }
}

function nothingToLand({ task }: Landing, { kept }: Work): Refusal {
  const { id, workspace: { base_branch } } = task;
  const last = kept.at(-1);
  return new Refusal(
    "nothing_to_land",
    last
      ? `Task ${id} has nothing new for ${base_branch} since it landed as ${short(last.to)}.`
      : `Task ${id} changes nothing that ${base_branch} does not have already.`,
    `If you are finished with it: vincent task archive ${id}`,
  );
}

/** For the strategies that bring the task's commits along. */
async function assertOnlyOwnHistory(landing: Landing, { start, tip }: Work, onto: string) {
  const { repo, task: { id, workspace: { base_branch, starts } } } = landing;
  if (!await hasAllOf(repo, tip, start)) {
    throw onlyBySquash(landing, `has rewritten or dropped ${short(start)}, which it started from`);
  }
  const isReplayed = landing.claim().strategy === "rebase" || starts.length > 0;
  if (isReplayed || await isAncestor(repo, start, onto)) return;
  throw new Refusal(
    "git_error",
    `Task ${id} builds on ${short(start)}, which ${base_branch} does not have, ` +
      "so a merge would bring in more than the task's own work.",
    "Land it with the strategy squash or rebase",
  );
}

function onlyBySquash({ task: { id } }: Landing, why: string): Refusal {
  return new Refusal(
    "git_error",
    `Task ${id} ${why}, so its commits do not add up to its diff.`,
    `Land the diff as one commit: vincent task land ${id} --strategy squash`,
  );
}

/** Replays the task's commits, which must end where the diff would, merged at once. */
async function replayAsWhole(landing: Landing, work: Work, whole: Blend): Promise<string> {
  const { repo } = landing;
  const expected = await tryMerge(landing, whole);
  if ("conflicts" in expected && !landing.claim().resolve) {
    throw conflictRefusal(landing, expected.conflicts);
  }
  let head = whole.onto;
  for (const old of await lineTo(repo, work.tip, outside(work))) {
    head = await pick(landing, work, old, head);
  }
  if ("conflicts" in expected || !await differ(repo, head, expected.tree)) return head;
  throw onlyBySquash(
    landing,
    `ends with different files when it is rebased on ${short(whole.onto)}`,
  );
}

/** A merge among the commits becomes one commit, which keeps how its conflicts were resolved. */
async function pick(landing: Landing, work: Work, old: OldCommit, onto: string) {
  const { repo } = landing;
  const { sha, parents, ...rest } = old;
  const commit = await lessByproducts(landing, work, old);
  if (commit === sha && parents.length === 1 && parents[0] === onto) return sha;
  const bases = parents.slice(0, 1);
  for (const merged of parents.slice(1)) {
    if (await isAncestor(repo, merged, work.start)) bases.push(merged);
  }
  const tree = await merge(landing, { onto, commit, bases });
  if (!await differ(repo, onto, tree)) return onto;
  return await makeCommit(repo, { ...rest, tree, parents: [onto] });
}

async function lessByproducts({ repo }: Landing, { byproducts }: Work, old: OldCommit) {
  const { sha, parents, message } = old;
  if (byproducts.size === 0 || parents.length !== 1) return sha;
  const undoing = (await changesBetween(repo, sha, parents[0]!))
    .filter(({ path }) => byproducts.has(path));
  if (undoing.length === 0) return sha;
  const tree = await treeWith(repo, sha, undoing);
  return await makeCommit(repo, { tree, parents, message, throwaway: true });
}

async function merge(landing: Landing, plan: Blend): Promise<string> {
  const result = await tryMerge(landing, plan);
  if ("tree" in result) return result.tree;
  await resolveConflict(landing, result.merging, result.conflicts);
  return await blendedTree(landing.scratch, { edited: true });
}

type Merged = { tree: string } | { conflicts: string[]; merging: string };

/** A conflict is left open in the scratch worktree. */
async function tryMerge(landing: Landing, plan: Blend): Promise<Merged> {
  const { repo, scratch, signal } = landing;
  signal.throwIfAborted();
  // Work that already has the base is its own result, and needs no files checked out.
  if (plan.bases.length === 1 && !await differ(repo, plan.bases[0]!, plan.onto)) {
    return { tree: await treeOf(repo, plan.commit) };
  }
  const { ours, theirs } = await sides(repo, plan);
  await scratchAt(landing, ours);
  const conflicts = await blend(scratch, theirs);
  if (conflicts.length > 0) return { conflicts, merging: theirs };
  return { tree: await blendedTree(scratch, { edited: false }) };
}

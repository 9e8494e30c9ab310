import { join } from "node:path";
import { textAt } from "../disk/lookup.ts";
import { writeAtomically } from "../disk/write.ts";
import { changesBetween } from "./changes.ts";
import { isCheckOutput } from "./check-output.ts";
import { newestTakenIn } from "./diff-base.ts";
import { type Repo, TIMEOUTS } from "./git.ts";
import { withIndexCopy } from "./index-copy.ts";
import { gitDirOf } from "./progress.ts";
import { isAncestor } from "./refs.ts";
import {
  type Entries,
  setEntries,
  stagedEntries,
  stageFiles,
  treeEntries,
  writeTree,
} from "./staging.ts";

// Files that setup or a check wrote in a worktree, or that a rewind stopped ignoring. While one is
// as it was left, it is not the task's work, even if a commit has swept it up.

const RECORD = "VINCENT_BYPRODUCTS";
/** Holds the tree from before a run that has not been recorded yet. */
const UNRECORDED = "VINCENT_BYPRODUCTS_BEFORE";

/** An entry is missing where there was no such file. */
interface Byproduct {
  path: string;
  was?: string;
  left?: string;
  /** The newest commit of others that the worktree had at the time. */
  since?: string;
}

/** By worktree, the tree from before a setup that is running. */
const running = new Map<string, string>();

/**
 * Runs `work` and remembers what it wrote, even if it fails. Nothing else may write in the worktree
 * meanwhile, except during a check, of which only new files with the names of its output count.
 */
export async function asByproduct<T>(
  worktree: Repo,
  work: () => Promise<T>,
  { isCheck = false } = {},
): Promise<T> {
  const before = await treeLessByproducts(worktree);
  // An agent may work between a crash and the next check, so what is new by then proves nothing.
  if (isCheck) return await work().finally(() => record(worktree, before, isCheckOutput));
  writeAtomically(join(await gitDirOf(worktree), UNRECORDED), before, 0o644);
  running.set(worktree.path, before);
  try {
    return await work();
  } finally {
    await recordLastSetup(worktree).finally(() => running.delete(worktree.path));
  }
}

/** Makes up for a crash during `asByproduct`. Call it before anything else writes in the worktree. */
export async function recordLastSetup(worktree: Repo): Promise<void> {
  if (!await worktree.exists()) return;
  const file = join(await gitDirOf(worktree), UNRECORDED);
  const before = await textAt(file);
  if (!before) return;
  // Nothing refers to that tree, so git prunes it after some weeks.
  if ((await worktree.run(["cat-file", "-e", before])).code === 0) {
    await record(worktree, before);
  }
  await Deno.remove(file);
}

/** Runs `restore`, which leaves the files as `tree`. What it stops ignoring is no work of the task's. */
export async function keepingIgnored(worktree: Repo, tree: string, restore: () => Promise<void>) {
  const list = ["ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z"];
  const { entries } = await worktree.must(list, { timeoutMs: TIMEOUTS.worktree });
  await restore();
  if (entries.length === 0) return;
  const [files, folders] = [new Set(entries), entries.filter((entry) => entry.endsWith("/"))];
  const wasIgnored = (path: string) => files.has(path) || folders.some((f) => path.startsWith(f));
  await record(worktree, tree, wasIgnored);
}

/** With `onlyNew`, only the new files that it picks count. */
async function record(worktree: Repo, before: string, onlyNew?: (path: string) => boolean) {
  if (!await worktree.exists()) return;
  const [known, earlier, now, since] = await Promise.all([
    readRecord(worktree),
    treeEntries(worktree, before),
    withIndexCopy(worktree, async (env) => {
      await stageFiles(worktree, env, () => true);
      return await stagedEntries(worktree, env);
    }),
    newestTakenIn(worktree),
  ]);
  const written = [...new Set([...earlier.keys(), ...now.keys()])]
    .map((path) => ({ path, was: earlier.get(path), left: now.get(path), since }))
    .filter(({ was, left }) => was !== left)
    .filter(({ path, was }) => !onlyNew || (!was && onlyNew(path)));
  if (written.length === 0) return;
  for (const byproduct of written) known.set(byproduct.path, byproduct);
  const text = JSON.stringify([...known.values()]);
  writeAtomically(join(await gitDirOf(worktree), RECORD), text, 0o644);
}

async function readRecord(worktree: Repo): Promise<Map<string, Byproduct>> {
  const text = await textAt(join(await gitDirOf(worktree), RECORD));
  const byproducts: Byproduct[] = JSON.parse(text ?? "[]");
  return new Map(byproducts.map((byproduct) => [byproduct.path, byproduct]));
}

/** The worktree's files as a tree, with each untouched byproduct as it was before. */
export async function treeLessByproducts(
  worktree: Repo,
  adjust?: (env: Record<string, string>) => Promise<void>,
): Promise<string> {
  const beforeSetup = running.get(worktree.path);
  if (beforeSetup) return beforeSetup;
  return await withIndexCopy(worktree, async (env) => {
    const untouched = await stageAndFind(worktree, env);
    await setEntries(worktree, env, await formerEntries(worktree, untouched));
    await adjust?.(env);
    return await writeTree(worktree, env);
  });
}

/** The paths that are still as setup or a check left them. */
export async function untouchedByproducts(worktree: Repo): Promise<Set<string>> {
  if (!await textAt(join(await gitDirOf(worktree), RECORD))) return new Set();
  const untouched = await withIndexCopy(worktree, (env) => stageAndFind(worktree, env));
  return new Set(untouched.map(({ path }) => path));
}

async function stageAndFind(worktree: Repo, env: Record<string, string>): Promise<Byproduct[]> {
  const known = await readRecord(worktree);
  if (known.size === 0) return await stageFiles(worktree, env).then(() => []);
  await stageFiles(worktree, env, (path, entry) => known.get(path)?.left === entry);
  const now = await stagedEntries(worktree, env);
  // Putting a deleted file back would displace what the task has put in its place.
  const isDisplaced = ({ path, left }: Byproduct) =>
    !left && now.keys().some((other) => {
      const isInside = other.startsWith(`${path}/`) || path.startsWith(`${other}/`);
      return isInside && known.get(other)?.left !== now.get(other);
    });
  return [...known.values()].filter((one) => now.get(one.path) === one.left && !isDisplaced(one));
}

/** Where the task has since merged a change to the file, going back further would undo that. */
async function formerEntries(worktree: Repo, byproducts: Byproduct[]) {
  const former = new Map<string, string | undefined>();
  const newest = byproducts.length > 0 && await newestTakenIn(worktree);
  for (const [since, group] of Map.groupBy(byproducts, ({ since }) => since)) {
    const hasMerged = since && newest && since !== newest &&
      await isAncestor(worktree, since, newest).catch(() => false);
    const changes = hasMerged ? await changesBetween(worktree, since, newest) : [];
    const merged: Entries = new Map(changes.map((one) => [one.path, `${one.mode} ${one.blob}`]));
    for (const { path, was } of group) former.set(path, merged.get(path) ?? was);
  }
  return former;
}

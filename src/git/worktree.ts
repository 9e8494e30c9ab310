import { dirname, resolve } from "node:path";
import { messageOf } from "../base/errors.ts";
import { entryAt, isAbsentOrEmpty } from "../disk/lookup.ts";
import { removeTree } from "../disk/tree.ts";
import { clashAmong, findBranchClash, isValidBranchName } from "./branches.ts";
import { baseMissing, gitError, RepositoryError } from "./errors.ts";
import { addCheckout } from "./encrypted.ts";
import { refreshExcludes } from "./excludes.ts";
import { type Repo, TIMEOUTS } from "./git.ts";
import { innerCheckouts } from "./inner-checkouts.ts";
import { type Branch, findBranch, listBranches } from "./refs.ts";
import {
  isWithin,
  registeredWithin,
  registrationOf,
  staleInTheWay,
  unregister,
} from "./registrations.ts";
import { assertRemovable } from "./loss.ts";

// Git does not guard its list of worktrees, so callers change it one at a time per repository.

/** Runs a job while nothing else uses the repository's list of worktrees. */
export type Turn = <T>(job: () => Promise<T>) => Promise<T>;

/** Leaves nothing at `path`. */
type Remove = (path: string) => Promise<void>;

interface Worktree {
  path: string;
  branch: string;
  /** Where a new branch starts. */
  sha: string;
  /** Ends a checkout, which hooks and filters can make long. */
  signal?: AbortSignal;
}

const SLOW = { timeoutMs: TIMEOUTS.worktree };

/**
 * Gives the base. Throws unless it exists, the branch does not, and `path` is free. A branch `a`
 * in the way of `a/b` is left for `addWorktree` to find, as asking would list every `a/…`.
 */
export async function checkWorktreeTarget(
  repo: Repo,
  { path, branch, base }: { path: string; branch: string; base: string },
): Promise<Branch> {
  const branches = await listBranches(repo, [base, branch]);
  const found = branches.find(({ name }) => name === base);
  if (!found) throw baseMissing(repo.path, base);
  const clash = clashAmong(branches, branch);
  if (clash) throw branchExists(branch, clash);
  await assertVacant(path);
  return found;
}

export async function assertVacant(path: string): Promise<void> {
  if (await isAbsentOrEmpty(path)) return;
  throw new RepositoryError(
    "worktree_path_occupied",
    `Something is already at ${path}, where the worktree belongs`,
    "Move it away, then retry",
  );
}

/**
 * Makes the branch, with no upstream, and checks it out. An existing branch is never adopted.
 * `inTurn` is for a caller that does not have the repository to itself already.
 */
export async function addWorktree(
  repo: Repo,
  worktree: Worktree,
  inTurn: Turn = (job) => job(),
): Promise<void> {
  await createBranch(repo, worktree);
  await inTurn(() =>
    // Looking for what is stale reads the record of every worktree, so git is asked first.
    checkOut(repo, worktree).catch(async (error) => {
      if (!await clearStale(repo, worktree)) throw error;
      await checkOut(repo, worktree);
    })
  );
}

/** Unregisters the vanished worktrees of ours that hold this path or this branch, if any. */
export async function clearStale(
  repo: Repo,
  wanted: Pick<Worktree, "path" | "branch">,
): Promise<boolean> {
  const stale = await staleInTheWay(repo, wanted);
  await Promise.all(stale.map(unregister));
  return stale.length > 0;
}

/** Clears a half-made or vanished worktree of ours, and checks its branch out again. */
export async function rebuildWorktree(repo: Repo, worktree: Worktree): Promise<void> {
  if (!await findBranch(repo, worktree.branch)) await createBranch(repo, worktree);
  await removeFiles(worktree.path);
  await clearStale(repo, worktree);
  await checkOut(repo, worktree);
}

/** Removes a worktree beneath `root`, leaving its branch. Without `force`, never loses work. */
export async function removeWorktree(
  repo: Repo,
  options: { path: string; root: string; force: boolean; remove?: Remove },
): Promise<void> {
  const { root, force, remove } = options;
  const path = resolve(options.path);
  if (!await isBeneath(root, path)) {
    throw gitError(`Will not remove ${path}: it is outside ${root}`, "Remove it yourself");
  }
  if (!force) await assertRemovable(repo, path);
  // Not `git worktree remove`, which refuses a worktree that has submodules or is damaged.
  await removeFiles(path, remove);
  if (!await repo.exists()) return;
  await Promise.all((await registeredWithin(repo, path)).map(unregister));
  // A block that stays only ignores what was ignored already, and the next removal tries again.
  await refreshExcludes(repo).catch(() => {});
}

/** Deletes a directory, whatever it holds, and unregisters the worktrees that it was or held. */
export async function deleteWithRegistrations(path: string, remove: Remove = removeTree) {
  const checkouts = (await entryAt(path))?.isDirectory ? [path, ...await innerCheckouts(path)] : [];
  const registrations = await Promise.all(checkouts.map(registrationOf));
  await remove(path);
  await Promise.all(registrations.filter((entry) => entry !== undefined).map(unregister));
}

/** Apart from the checkout, so that a branch that was there is told from one that we made. */
export async function createBranch(
  repo: Repo,
  { branch, sha }: Pick<Worktree, "branch" | "sha">,
): Promise<void> {
  const result = await repo.run(["branch", "--no-track", "--", branch, sha]);
  if (result.code === 0) return;
  const clash = await findBranchClash(repo, branch);
  if (clash) throw branchExists(branch, clash);
  if (await isValidBranchName(repo, branch)) throw result.error();
  throw new RepositoryError(
    "branch_name_invalid",
    `"${branch}" is not a name that git allows for a branch`,
    "Retry with another branch name",
  );
}

async function checkOut(repo: Repo, { path, branch, signal }: Worktree): Promise<void> {
  await addCheckout(repo, { path, revision: branch }, { ...SLOW, signal });
}

async function removeFiles(path: string, remove?: Remove): Promise<void> {
  try {
    await deleteWithRegistrations(path, remove);
  } catch (error) {
    throw gitError(
      `Cannot remove ${path}: ${messageOf(error)}`,
      "End whatever is using it, or fix its permissions, then try again",
    );
  }
}

/** With links resolved, since one on the way could lead anywhere. An absent path harms nothing. */
async function isBeneath(root: string, path: string): Promise<boolean> {
  if (!await entryAt(path)) return true;
  const realRoot = await Deno.realPath(root).catch(() => undefined);
  if (!realRoot) return false;
  return isWithin(realRoot, await Deno.realPath(dirname(path)));
}

function branchExists(branch: string, clash: string): RepositoryError {
  return new RepositoryError(
    "branch_exists",
    clash === branch
      ? `The branch "${branch}" already exists`
      : `The branch "${branch}" cannot be made beside the existing "${clash}"`,
    `Retry with another branch name, or rename "${clash}"`,
  );
}

import { untouchedByproducts } from "../byproducts.ts";
import { gitError, listPaths } from "../errors.ts";
import { type Repo, TIMEOUTS } from "../git.ts";
import { openMerge } from "../merge.ts";
import { isBusy } from "../progress.ts";
import { unmergedPaths, unpushedSubmodules } from "../status.ts";

const EDITED_SUBMODULE = /^1 .. S.M. (?:\S+ ){5}(.+)$/s;
/** When asked for every untracked file, git names a folder only if that is a repository. */
const UNTRACKED_REPOSITORY = /^\? (.+)\/$/s;

/** Throws unless the worktree's files are all that there is to commit. */
export async function assertCommittable(worktree: Repo): Promise<void> {
  const unmerged = await unmergedPaths(worktree);
  if (unmerged.length > 0 || (!await openMerge(worktree) && await isBusy(worktree))) {
    const what = unmerged.length > 0
      ? `unresolved conflicts in ${listPaths(unmerged)}`
      : "a rebase or the like under way";
    throw gitError(`The worktree ${worktree.path} has ${what}`, "Finish or abort that first");
  }
  await assertNothingNested(worktree);
}

/** A commit only points at a repository inside it, so work that is nowhere else is left behind. */
async function assertNothingNested(worktree: Repo): Promise<void> {
  const flags = ["--porcelain=v2", "-z", "--no-renames", "--ignore-submodules=untracked", "-uall"];
  const { entries } = await worktree.must(["status", ...flags], { timeoutMs: TIMEOUTS.worktree });
  const matching = (pattern: RegExp) => entries.flatMap((entry) => pattern.exec(entry)?.[1] ?? []);
  const untracked = matching(UNTRACKED_REPOSITORY);
  const fromSetup = untracked.length > 0 ? await untouchedByproducts(worktree) : new Set();
  const strays = untracked.filter((path) => !fromSetup.has(path));
  if (strays.length > 0) {
    throw gitError(
      `${worktree.path} holds another git repository, whose files would not land: ` +
        listPaths(strays),
      "Remove its .git to land the files, or make it a submodule, or ignore it",
    );
  }
  const paths = new Set([...matching(EDITED_SUBMODULE), ...await unpushedSubmodules(worktree)]);
  if (paths.size === 0) return;
  throw gitError(
    `Work in a submodule of ${worktree.path} is not committed and pushed: ${listPaths([...paths])}`,
    "Commit and push it there, or discard it. If it is meant to be plain files, remove its .git, " +
      "then: git rm --cached PATH",
  );
}

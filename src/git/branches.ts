import { messageOf } from "../base/errors.ts";
import type { BranchOutcome } from "../contract/tasks/tasks.ts";
import { type Repo, TIMEOUTS } from "./git.ts";
import { whyUnmerged } from "./landing/leftover.ts";
import type { History } from "./landing/unlanded.ts";
import { type Branch, branchName, branchRef, findBranch, listBranches } from "./refs.ts";

type RemoteOutcome = NonNullable<BranchOutcome["remote"]>;

export async function isValidBranchName(repo: Repo, name: string): Promise<boolean> {
  // `check-ref-format --branch` would refuse these too, but it also expands `@{-1}`.
  if (name.startsWith("-") || name === "HEAD" || name === "@" || name.includes("\0")) return false;
  return await repo.ask(["check-ref-format", branchRef(name)]) !== undefined;
}

/** Spares a process if the branch has a file of its own, as one that is in use has. */
export async function hasBranch(repo: Repo, name: string): Promise<boolean> {
  try {
    const file = `${Deno.realPathSync(repo.path)}/.git/${branchRef(name)}`;
    // A name with `..` in it, or in another case, leads to a file that is not its own.
    const isOwn = Deno.realPathSync(file) === file && !name.endsWith(".lock");
    if (isOwn && /^[0-9a-f]{40,64}\n$/.test(Deno.readTextFileSync(file))) return true;
  } catch {
    // It may be packed, or the repository laid out otherwise.
  }
  return await findBranch(repo, name) !== undefined;
}

/** The tip of a local branch. */
export async function branchCommit(repo: Repo, name: string): Promise<string | undefined> {
  return (await findBranch(repo, name))?.commit;
}

/** A branch that keeps `name` from being made: that name itself, or `a` against `a/b`. */
export async function findBranchClash(repo: Repo, name: string): Promise<string | undefined> {
  // Every branch that could clash is this one, or beneath it.
  const firstComponent = name.replace(/\/.*/s, "");
  return clashAmong(await listBranches(repo, [firstComponent]), name);
}

export function clashAmong(branches: readonly Branch[], name: string): string | undefined {
  return branches.map((branch) => branch.name).find((other) =>
    other === name || other.startsWith(`${name}/`) || name.startsWith(`${other}/`)
  );
}

interface Spent {
  name: string;
  baseSha: string;
  /** The upstream of an empty branch goes too. That of a merged one may have a pull request. */
  remote: boolean;
  /** With this, a branch whose work is all on its base branch goes as well. */
  merged?: History;
}

/** Deletes a branch that has no commit beyond `baseSha`. Never throws: the outcome tells all. */
export async function deleteSpentBranch(
  repo: Repo,
  { name, baseSha, remote, merged }: Spent,
): Promise<BranchOutcome> {
  let branch: Branch | undefined;
  let merged_into: string | undefined;
  try {
    branch = await findBranch(repo, name);
    if (!branch) return { name, result: "unknown", error: `There is no branch "${name}"` };
    const beyond = await repo.must(["rev-list", "--max-count=1", branch.commit, `^${baseSha}`]);
    if (beyond.text) {
      if (!merged) return { name, result: "has_commits" };
      const reason = await whyUnmerged(repo, branch, merged);
      if (reason) return { name, result: "has_commits", reason };
      merged_into = merged.baseBranch;
    }
  } catch (error) {
    return { name, result: "unknown", error: messageOf(error) };
  }
  try {
    // Unlike update-ref, this refuses a branch that is checked out, and drops its settings.
    await repo.must(["branch", "--delete", "--force", "--", name]);
  } catch (error) {
    return { name, result: "error", error: messageOf(error) };
  }
  if (merged_into) return { name, result: "deleted", merged_into };
  return { name, result: "deleted", ...(remote && { remote: await deleteUpstream(repo, branch) }) };
}

async function deleteUpstream(repo: Repo, { upstream, commit }: Branch): Promise<RemoteOutcome> {
  if (!upstream || upstream.remote === ".") return { result: "no_upstream" };
  const { remote, ref } = upstream;
  try {
    // A step can point the upstream anywhere, the base included.
    if (await findBranch(repo, branchName(ref))) {
      const error = `Kept, because the local branch "${branchName(ref)}" goes by that name`;
      return { remote, ref, result: "error", error };
    }
    // The lease keeps a remote branch that has commits which the local one lacked.
    const lease = `--force-with-lease=${ref}:${commit}`;
    await repo.must(["push", "--no-follow-tags", lease, "--", remote, `:${ref}`], {
      timeoutMs: TIMEOUTS.remote,
    });
    return { remote, ref, result: "deleted" };
  } catch (error) {
    return { remote, ref, result: "error", error: messageOf(error) };
  }
}

/** A worktree that has the branch checked out follows it. A branch that is gone is left at that. */
export async function renameBranch(repo: Repo, from: string, to: string): Promise<void> {
  if (await findBranch(repo, from)) await repo.must(["branch", "--move", "--", from, to]);
}

import type { Change } from "../changes.ts";
import { gitError } from "../errors.ts";
import { NO_HOOKS, type Repo, TIMEOUTS } from "../git.ts";
import { fallbackIdentity } from "../identity.ts";
import { withIndexCopy } from "../index-copy.ts";
import { openMerge } from "../merge.ts";
import { findCommit } from "../refs.ts";

/** A hook may be a file of the tree, which an agent wrote and nobody has accepted yet. */
export const UNHOOKED = { timeoutMs: TIMEOUTS.worktree, config: NO_HOOKS };

interface NewCommit {
  tree: string;
  parents: string[];
  message: string;
  /** The `GIT_AUTHOR_*` variables, for a commit that is somebody else's. */
  author?: Record<string, string>;
  /** Scaffolding that joins no branch, and is not worth a signature. */
  throwaway?: boolean;
}

/** Commits `tree` on `head`, which concludes an open merge. The files stay as they are. */
export async function commitTree(worktree: Repo, head: string, tree: string, message: string) {
  const merge = await openMerge(worktree);
  const parents = merge ? [head, merge.commit] : [head];
  const commit = await makeCommit(worktree, { tree, parents, message });
  if (await findCommit(worktree, "HEAD") !== head) {
    throw gitError(`Something else is committing in ${worktree.path}`, "Try again when it is done");
  }
  // Named so in the reflog, from which the diff tells the task's own commits from its base's.
  const env = { GIT_REFLOG_ACTION: "commit" };
  await worktree.must(["reset", "--quiet", commit, "--"], { ...UNHOOKED, env });
  return commit;
}

/** `tree` with each of `changes` made in it. */
export async function treeWith(worktree: Repo, tree: string, changes: readonly Change[]) {
  if (changes.length === 0) return tree;
  const stdin = changes.map(({ mode, blob, path }) => `${mode} ${blob}\t${path}\0`).join("");
  return await withIndexCopy(worktree, async (env) => {
    const options = { ...UNHOOKED, env, config: { ...NO_HOOKS, "core.splitIndex": "false" } };
    await worktree.must(["read-tree", tree], options);
    await worktree.must(["update-index", "-z", "--index-info"], { ...options, stdin });
    return (await worktree.must(["write-tree"], options)).text;
  });
}

/** Makes a commit and moves nothing. It is signed if the user's own commits are. */
export async function makeCommit(repo: Repo, commit: NewCommit): Promise<string> {
  const signed = !commit.throwaway &&
    await repo.ask(["config", "--type=bool", "commit.gpgSign"]) === "true";
  const parents = commit.parents.flatMap((parent) => ["-p", parent]);
  const { text } = await repo.must(
    ["commit-tree", signed ? "--gpg-sign" : "--no-gpg-sign", ...parents, commit.tree],
    { config: await fallbackIdentity(repo), env: commit.author, stdin: printable(commit.message) },
  );
  return text;
}

/** A commit of the files of `of` that joins no branch. The same arguments give the same commit. */
export async function makeScaffold(repo: Repo, of: string, parents: string[], message: string) {
  const env = Object.fromEntries(["AUTHOR", "COMMITTER"].flatMap((role) => [
    [`GIT_${role}_NAME`, "vincent"],
    [`GIT_${role}_EMAIL`, "vincent@localhost"],
    [`GIT_${role}_DATE`, "@1000000000 +0000"],
  ]));
  const args = ["--no-gpg-sign", ...parents.flatMap((parent) => ["-p", parent]), "-m", message];
  return (await repo.must(["commit-tree", ...args, `${of}^{tree}`], { env })).text;
}

/** Whether two commits or trees hold different files. */
export async function differ(repo: Repo, one: string, other: string): Promise<boolean> {
  const args = ["diff-tree", "--quiet", "-r", "--ignore-submodules=none", one, other, "--"];
  return await repo.ask(args) === undefined;
}

export interface OldCommit extends Required<Pick<NewCommit, "parents" | "message" | "author">> {
  sha: string;
}

/** The first-parent line that leads to `tip`, less what `others` contain. Oldest first. */
export function lineTo(repo: Repo, tip: string, others: string[]): Promise<OldCommit[]> {
  return readCommits(repo, ["--first-parent", tip, "--not", ...others]);
}

/** Every commit that leads to `tip`, less what `others` contain. Parents come first. */
export function commitsIn(repo: Repo, tip: string, others: string[]): Promise<OldCommit[]> {
  return readCommits(repo, ["--topo-order", "--ignore-missing", tip, "--not", ...others]);
}

async function readCommits(repo: Repo, range: string[]): Promise<OldCommit[]> {
  const format = ["--encoding=UTF-8", "--date=raw", "--format=%x00%H %P%n%an%n%ae%n%ad%n%B%x00"];
  const { text } = await repo.must(
    ["rev-list", "--reverse", ...format, ...range, "--"],
  );
  return text.split("\0").filter((_, index) => index % 2 === 1).map((entry) => {
    const [ids = "", name = "", email = "", date = "", ...body] = entry.split("\n");
    const [sha = "", ...parents] = ids.trim().split(" ");
    const author = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: `@${date}` };
    return { sha, parents, author, message: body.join("\n") };
  });
}

function printable(message: string): string {
  return `${message.replaceAll("\0", "").trim()}\n`;
}

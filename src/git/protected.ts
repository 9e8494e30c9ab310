import { join } from "node:path";
import { removeTree } from "../disk/tree.ts";
import { type Change, changesBetween } from "./changes.ts";
import { NO_HOOKS, type Repo, TIMEOUTS } from "./git.ts";
import { reveal } from "./sparse.ts";

/** The changes between two trees to paths that `globs`, in the syntax of `.gitignore`, match. */
export async function changesMatching(
  repo: Repo,
  { from, to, globs }: { from: string; to: string; globs: readonly string[] },
): Promise<Change[]> {
  const changes = from === to ? [] : await changesBetween(repo, from, to);
  if (changes.length === 0) return [];
  // Git matches such patterns only in a repository, and would add the rules of the real one.
  const scratch = repo.git.at(await Deno.makeTempDir({ prefix: "vincent-globs-" }));
  try {
    await scratch.must(["init", "--quiet", "--template="]);
    await Deno.writeTextFile(join(scratch.path, ".gitignore"), globs.map(asRule).join("\n"));
    const matched = await scratch.ask(["check-ignore", "--no-index", "-z", "--stdin"], {
      config: { "core.excludesFile": "/dev/null" },
      stdin: changes.map(({ path }) => `./${path}\0`).join(""),
    });
    // A name such as `[id].test.ts` also stands for itself.
    const paths = new Set([...matched?.split("\0") ?? [], ...globs.map((glob) => `./${glob}`)]);
    return changes.filter(({ path }) => paths.has(`./${path}`));
  } finally {
    await removeTree(scratch.path);
  }
}

function asRule(glob: string): string {
  return glob.replace(/^(!?)\.\//, "$1/");
}

/** Puts the files that `changes` changed back as `tree` has them. */
export async function takeBack(
  worktree: Repo,
  tree: string,
  changes: readonly Pick<Change, "path" | "added">[],
) {
  await reveal(worktree, changes.map(({ path }) => path));
  for (const { path, added } of changes) if (added) await removeTree(join(worktree.path, path));
  const paths = changes.filter(({ added }) => !added).map(({ path }) => path);
  if (paths.length === 0) return;
  const from = [`--source=${tree}`, "--pathspec-from-file=-", "--pathspec-file-nul"];
  await worktree.must(["restore", "--worktree", ...from], {
    timeoutMs: TIMEOUTS.worktree,
    config: NO_HOOKS,
    env: { GIT_LITERAL_PATHSPECS: "1" },
    stdin: paths.join("\0"),
  });
}

// Repositories with files that git-crypt encrypts.
import { join, relative } from "node:path";
import { entriesIn, entryAt } from "../disk/lookup.ts";
import { type Content, headOf } from "./content.ts";
import type { Repo, RunOptions } from "./git.ts";
import { gitDirOf } from "./progress.ts";
import { commonDirOf } from "./registrations.ts";
import { heedHiddenAttributes } from "./sparse.ts";

const FOLDER = "git-crypt";
const HEADER = "\0GITCRYPT\0";

/** Where a checkout has its keys whenever it is unlocked. */
async function keysOf(checkout: Repo): Promise<string | undefined> {
  const own = await gitDirOf(checkout);
  for (const gitDir of [own, await commonDirOf(own)]) {
    const folder = join(gitDir, FOLDER);
    if (await entryAt(join(folder, "keys"))) return await Deno.realPath(folder);
  }
  return undefined;
}

export async function isUnlocked(checkout: Repo): Promise<boolean> {
  const folder = await keysOf(checkout);
  return folder !== undefined && (await entriesIn(join(folder, "keys"))).length > 0;
}

/**
 * `git worktree add`. git-crypt looks for its keys in the worktree's own git directory, so the files
 * are checked out only once that has a link to them. A copy would outlast `git-crypt lock`.
 */
export async function addCheckout(
  repo: Repo,
  { path, revision, flags = [] }: { path: string; revision: string; flags?: string[] },
  options: RunOptions,
): Promise<void> {
  const keys = await keysOf(repo);
  const all = [...flags, ...keys ? ["--no-checkout"] : []];
  // Many files are written by every core.
  const config = { ...options.config, "checkout.workers": "0" };
  const add = ["worktree", "add", "--quiet", ...all, "--", path, revision];
  await repo.must(add, { ...options, config });
  const worktree = repo.git.at(path);
  if (keys) await checkOutDecrypted(worktree, keys, options);
  await heedHiddenAttributes(worktree, options);
}

async function checkOutDecrypted(worktree: Repo, keys: string, options: RunOptions) {
  const gitDir = await gitDirOf(worktree);
  // A junction takes no privilege on Windows, but cannot be relative, which survives a move.
  const target = Deno.build.os === "windows" ? keys : relative(gitDir, keys);
  await Deno.symlink(target, join(gitDir, FOLDER), { type: "junction" });
  await worktree.must(["checkout", "--quiet", "--force"], options);
}

/** Those of `paths` that the worktree's attributes give to git-crypt, under any of its keys. */
export async function meantToBeEncrypted(worktree: Repo, paths: readonly string[]) {
  const stdin = paths.map((path) => `./${path}\0`).join("");
  // An agent may have set a cone of its own, outside which git would read no attributes.
  const options = { stdin, config: { "core.sparseCheckoutCone": "false" } };
  const { text } = await worktree.must(["check-attr", "-z", "--stdin", "filter"], options);
  const filtered = [...text.matchAll(/\.\/([^\0]+)\0filter\0([^\0]*)\0/g)];
  return new Set(
    filtered.filter((match) => /^git-crypt(-|$)/.test(match[2]!)).map((match) => match[1]!),
  );
}

export async function isEncrypted(content: Content): Promise<boolean> {
  return await headOf(content, HEADER.length) === HEADER;
}

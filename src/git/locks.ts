import { join } from "node:path";
import { removeTree } from "../disk/tree.ts";
import type { Repo } from "./git.ts";
import { gitDirOf } from "./progress.ts";
import { branchRef } from "./refs.ts";
import { commonDirOf } from "./registrations.ts";

/** Removes those that a commit holds, for when all git in the worktree is known to have been killed. */
export async function dropLocks(worktree: Repo, branch: string): Promise<void> {
  const own = await gitDirOf(worktree);
  const ref = join(await commonDirOf(own), branchRef(branch));
  for (const file of [join(own, "index"), join(own, "HEAD"), ref]) await removeTree(`${file}.lock`);
}

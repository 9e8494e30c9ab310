// Worktrees know their repository by its path, and so are cut off when it moves.
import { join, relative } from "node:path";
import { entryAt } from "../disk/lookup.ts";
import type { Repo } from "./git.ts";
import { pointerIn, pointTo } from "./pointer.ts";
import { isWithin, registeredWithin } from "./registrations.ts";
import { submodulePaths } from "./status.ts";

interface Relocation {
  from: string;
  to: string;
}

/** Repairs the worktrees in `roots` whose `.git` leads nowhere. A copy of the repository takes none. */
export async function reattachWorktrees(repo: Repo, roots: string[]): Promise<void> {
  for (const root of roots) {
    const real = await Deno.realPath(root).catch(() => root);
    for (const { gitDir, path } of await registeredWithin(repo, real)) {
      const former = await pointerIn(path);
      if (!former || await entryAt(former)) continue;
      await pointTo(path, gitDir);
      await reattachSubmodules(repo.git.at(path), { from: former, to: gitDir });
    }
  }
}

/** Each has its repository in the worktree's git directory, and the two name each other. */
async function reattachSubmodules(checkout: Repo, move: Relocation): Promise<void> {
  if (!await entryAt(join(checkout.path, ".gitmodules"))) return;
  for (const name of await submodulePaths(checkout)) {
    const path = join(checkout.path, name);
    const former = await pointerIn(path);
    if (!former || !isWithin(move.from, former)) continue;
    const gitDir = join(move.to, relative(move.from, former));
    await checkout.must(["config", "--file", join(gitDir, "config"), "core.worktree", path]);
    await pointTo(path, gitDir);
    await reattachSubmodules(checkout.git.at(path), move);
  }
}

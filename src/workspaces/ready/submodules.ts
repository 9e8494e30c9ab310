import { join } from "node:path";
import { KeyedLock } from "../../base/lock.ts";
import { entryAt } from "../../disk/lookup.ts";
import { removeTree } from "../../disk/tree.ts";
import { gitError } from "../../git/errors.ts";
import { type Repo, TIMEOUTS } from "../../git/git.ts";
import { gitDirOf } from "../../git/progress.ts";
import { submodulePaths } from "../../git/status.ts";
import { reach, stageOf } from "./stage.ts";

/** By checkout. Registering writes the configuration that all its worktrees share. */
const registering = new KeyedLock<string>();

export async function checkOutSubmodules(checkout: Repo, worktree: Repo, signal?: AbortSignal) {
  if (!await entryAt(join(worktree.path, ".gitmodules"))) return;
  const stage = await stageOf(worktree);
  if (stage === "cloned" || stage === "ready") return;
  if (stage === "cloning") await discardClones(worktree);

  await reach(worktree, "cloning");
  const options = { timeoutMs: TIMEOUTS.worktree, signal };
  let result = await registering.run(checkout.path, () => worktree.run(["submodule", "init"]));
  if (result.code === 0) {
    // Forced, since a failure leaves those cloned before it with a HEAD and no files.
    const update = ["submodule", "--quiet", "update", "--init", "--recursive", "--force"];
    result = await worktree.run(update, options);
  }
  await reach(worktree, result.code === 0 ? "cloned" : "new");
  if (result.code === 0) return;
  throw gitError(
    `Cannot check out the submodules: ${result.complaint}`,
    `Fix that, or leave one out: git -C ${checkout.path} config submodule.NAME.update none`,
  );
}

/** Git takes a clone that was killed for a whole one, and never fixes it. */
async function discardClones(worktree: Repo): Promise<void> {
  await removeTree(join(await gitDirOf(worktree), "modules"));
  for (const path of await submodulePaths(worktree)) {
    await removeTree(join(worktree.path, path));
    await Deno.mkdir(join(worktree.path, path), { recursive: true });
  }
}

import { join } from "node:path";
import { messageOf } from "../../base/errors.ts";
import { paths } from "../../config/dirs.ts";
import { entryAt } from "../../disk/lookup.ts";
import { namesIn, removeTree } from "../../disk/tree.ts";
import type { Services } from "../../engine/services.ts";
import { addScratch, resetScratch } from "../../git/landing/blend.ts";
import { deleteWithRegistrations, removeWorktree } from "../../git/worktree.ts";
import { tearDown, workplaceFor } from "./commands.ts";
import { type Landing, locked } from "./landing.ts";

// The worktree in which a landing builds and checks its result. It never holds anybody's work.

export function scratchPath({ dirs }: Services, taskId: number): string {
  return join(paths(dirs).landings, String(taskId));
}

/** Leaves it holding `commit` and nothing else. It is made when first needed. */
export async function scratchAt(landing: Landing, commit: string): Promise<void> {
  const { repo, site: { worktree, signal } } = landing;
  if (await worktree.exists()) return await resetScratch(worktree, commit);
  await locked(landing, () => addScratch(repo, worktree.path, commit, signal));
}

/** Runs a teardown that is still owed first. A daemon that is stopping leaves both to the next. */
export async function clearScratch(landing: Landing): Promise<void> {
  const { site: { worktree }, stopping, say } = landing;
  if (stopping.aborted || !await entryAt(worktree.path)) return;
  try {
    if (landing.claim().teardown) {
      await using workplace = await workplaceFor(landing, stopping);
      await tearDown(landing, workplace);
      if (stopping.aborted) return;
    }
    // Installed dependencies can take long to remove, so the lock is held only to disown them.
    await locked(landing, () => removeTree(join(worktree.path, ".git")));
    await removeTree(worktree.path);
    await locked(landing, () => unregister(landing));
  } catch (error) {
    say(`Cannot remove ${worktree.path}: ${messageOf(error)}`);
  }
}

/** Removes those that no landing will come back to. */
export async function clearStrayScratches(services: Services): Promise<void> {
  const { store, dirs, log } = services;
  const root = paths(dirs).landings;
  try {
    for (const name of await namesIn(root)) {
      if (!store.tasks.get(Number(name) || 0)?.landing) {
        await deleteWithRegistrations(join(root, name));
      }
    }
  } catch (error) {
    log.warn("cannot remove what a landing left", { path: root, error: messageOf(error) });
  }
}

function unregister({ repo, site: { services, worktree } }: Landing): Promise<void> {
  const root = paths(services.dirs).landings;
  return removeWorktree(repo, { path: worktree.path, root, force: true });
}

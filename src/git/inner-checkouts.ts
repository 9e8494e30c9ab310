import { basename, dirname, join } from "node:path";
import { takingTurns } from "../base/timer.ts";
import { isAbsence } from "../disk/absent.ts";
import { entryAt } from "../disk/lookup.ts";
import { pointerIn } from "./pointer.ts";

/**
 * Every worktree, clone and submodule beneath `directory`, ignored or not, following no link. Git
 * cannot list them: it does not look inside one, nor inside a worktree that is damaged.
 */
export async function innerCheckouts(directory: string): Promise<string[]> {
  const found: string[] = [];
  const giveWay = takingTurns();
  const pending = (await entryAt(directory))?.isDirectory ? [directory] : [];
  for (const folder of pending) {
    await giveWay();
    for (const { name, isDirectory } of entriesOf(folder)) {
      if (name === ".git") {
        if (folder !== directory && await isCheckout(folder)) found.push(folder);
      } else if (isDirectory) pending.push(join(folder, name));
    }
  }
  return found.sort();
}

/** Caches and published packages hold a `.git` that is empty, or that names their author's disk. */
async function isCheckout(folder: string): Promise<boolean> {
  const gitDir = await pointerIn(folder) ?? join(folder, ".git");
  // A worktree that is cut off from its repository may still hold work.
  return basename(dirname(gitDir)) === "worktrees" || !!await entryAt(join(gitDir, "HEAD"));
}

/** Three times as fast as `Deno.readDir`, which makes a promise of each entry. */
function entriesOf(folder: string): Deno.DirEntry[] {
  try {
    return [...Deno.readDirSync(folder)];
  } catch (error) {
    // What is forbidden may be a database's files that a container wrote.
    if (isAbsence(error) || error instanceof Deno.errors.PermissionDenied) return [];
    throw error;
  }
}

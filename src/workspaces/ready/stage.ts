import { join } from "node:path";
import { textAt } from "../../disk/lookup.ts";
import { writeAtomically } from "../../disk/write.ts";
import type { Repo } from "../../git/git.ts";
import { gitDirOf } from "../../git/progress.ts";
import { removeTree } from "../../disk/tree.ts";

/**
 * How far a worktree has come. It is kept in the worktree's own git directory, so one that is made
 * anew starts from nothing, and one that passes from a chat to a task stays ready.
 */
export type Stage = "new" | "cloning" | "cloned" | "ready";

async function stageFile(worktree: Repo): Promise<string> {
  return join(await gitDirOf(worktree), "VINCENT_STAGE");
}

export async function stageOf(worktree: Repo): Promise<Stage> {
  return await textAt(await stageFile(worktree)) as Stage | undefined ?? "new";
}

export async function reach(worktree: Repo, stage: Stage): Promise<void> {
  writeAtomically(await stageFile(worktree), stage, 0o644);
}

/** A guessed setup is apart from the stages, as it may first be wanted by a follow-up. */
export async function guessedSetupFile(worktree: Repo): Promise<string> {
  return join(await gitDirOf(worktree), "VINCENT_GUESSED_SETUP");
}

/** For when what the setup installed is gone, though the worktree is not. */
export async function forgetSetup(worktree: Repo): Promise<void> {
  if (await stageOf(worktree) === "ready") await reach(worktree, "cloned");
  await removeTree(await guessedSetupFile(worktree));
}

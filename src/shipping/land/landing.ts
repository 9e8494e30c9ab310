import type { Occasion } from "../../engine/run/own.ts";
import type { Repo } from "../../git/git.ts";
import { findCommit, isAncestor } from "../../git/refs.ts";
import type { Job } from "../../runs/execute.ts";
import type { Workspace } from "../../store/workspaces.ts";
import type { LandingClaim, LandingMove } from "../../task/landing.ts";

/** A landing at work. */
export interface Landing extends Occasion {
  job: Job;
  /** The registered checkout. */
  repo: Repo;
  /** Where the result is built and checked, and the files of that. */
  workspace: Workspace;
  scratch: Repo;
  /** Aborts when the daemon stops, but not when the landing is given up. */
  stopping: AbortSignal;
  claim(): LandingClaim;
  /** Changes the stored claim. */
  note(change: Partial<LandingClaim>): void;
  /** Adds to the transcript. */
  say(...lines: string[]): void;
}

/** Runs `work` while no other git of ours adds or removes a worktree, fetches or moves a base. */
export function locked<T>({ services, task }: Landing, work: () => Promise<T>): Promise<T> {
  return services.repoLock.run(task.project_id, work);
}

export function short(sha: string): string {
  return sha.slice(0, 7);
}

/** The earlier landings that `commit` has: a base can be reset past one. */
export async function stillIn(repo: Repo, commit: string, moves: readonly LandingMove[]) {
  const kept = [];
  for (const move of moves) {
    if (await findCommit(repo, move.to) && await isAncestor(repo, move.to, commit)) kept.push(move);
  }
  return kept;
}

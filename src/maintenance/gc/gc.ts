import { join } from "node:path";
import { messageOf } from "../../base/errors.ts";
import type { Orphan, Orphans, SkipReason } from "../../contract/maintenance/gc.ts";
import { entryAt, isAbsentOrEmpty } from "../../disk/lookup.ts";
import { treeBytes } from "../../disk/tree.ts";
import type { Services } from "../../engine/services.ts";
import type { Git } from "../../git/git.ts";
import { describeLoss } from "../../git/loss.ts";
import { deleteWithRegistrations } from "../../git/worktree.ts";
import { findMismatches, findOrphans, type Stray } from "./orphans.ts";
import { collectPods } from "./pods.ts";

export interface GcOptions {
  force?: boolean;
  dry_run?: boolean;
}

/** Removes the orphans that can go, or in a dry run only judges them. */
export async function collectGarbage(services: Services, options: GcOptions): Promise<Orphans> {
  const { force = false, dry_run = false } = options;
  // Outside the lock, which a slow cluster must not hold.
  const pods = await collectPods(services, dry_run);
  const sweep = async (): Promise<Orphans> => {
    const orphans = [...pods];
    for (const stray of await findOrphans(services)) {
      const orphan = await judge(services.git, stray, force);
      if (!orphan) continue;
      orphans.push(dry_run || orphan.skip_reason ? orphan : await remove(services, orphan));
    }
    const removed = orphans.filter((orphan) => orphan.removed);
    return {
      orphans,
      ...await findMismatches(services),
      bytes: totalBytes(orphans),
      reclaimed: removed.length,
      reclaimed_bytes: totalBytes(removed),
      dry_run,
      force,
    };
  };
  // No task may make its worktree at a path that is about to be cleared.
  return await (dry_run ? sweep() : services.repoLock.runAlone(sweep));
}

/** Undefined if it has gone meanwhile, as the worktree of a task that was being archived has. */
async function judge(git: Git, stray: Stray, force: boolean): Promise<Orphan | undefined> {
  const { path, kind } = stray;
  const entry = await entryAt(path);
  if (!entry) return undefined;
  const bytes = await treeBytes(path);
  const orphan = { ...stray, bytes, removed: false };
  if (!entry.isDirectory) return { ...orphan, skip_reason: "not_a_directory" };
  if (force || kind === "transcript") return orphan;
  return { ...orphan, skip_reason: await workAtRisk(git, path) };
}

async function workAtRisk(git: Git, path: string): Promise<SkipReason | undefined> {
  try {
    if (await isAbsentOrEmpty(path)) return undefined;
    const dotGit = await entryAt(join(path, ".git"));
    if (!dotGit) return "dirty_unknown";
    if (await describeLoss(git.at(path))) return "worktree_dirty";
    // A repository of its own takes its branches with it, and they may exist nowhere else.
    return dotGit.isDirectory ? "dirty_unknown" : undefined;
  } catch {
    return "dirty_unknown";
  }
}

async function remove({ log }: Services, orphan: Orphan): Promise<Orphan> {
  const { path, bytes } = orphan;
  try {
    await deleteWithRegistrations(path);
    log.info("removed an orphan", { path, bytes });
    return { ...orphan, removed: true };
  } catch (error) {
    return { ...orphan, error: messageOf(error) };
  }
}

function totalBytes(orphans: Orphan[]): number {
  return orphans.reduce((sum, { bytes }) => sum + bytes, 0);
}

// What a finished lane left uncommitted. Its check saw those files, so they are merged too.
import { listPaths } from "../../../git/errors.ts";
import { filesAsTree } from "../../../git/files-tree.ts";
import { differ } from "../../../git/landing/commit.ts";
import { assertOnBranch } from "../../../git/status.ts";
import { ContainerError } from "../../../process/container/runtime.ts";
import type { TaskRecord } from "../../../store/task-record.ts";
import { madePath } from "../../../store/workspaces.ts";
import { WorkRefused } from "../../outgoing/errors.ts";
import { commitWork, judgeWork, snapshotOf } from "../../outgoing/prepare.ts";
import { type Block, block } from "../../run/outcome.ts";
import type { Site } from "../../run/site.ts";

/** A worktree that is gone has nothing left to lose, and its branch can still be merged. */
export async function hasLeftovers({ workspace }: TaskRecord, { services }: Site) {
  const worktree = services.git.at(workspace.path);
  if (!madePath(workspace) || !await worktree.exists()) return false;
  return await differ(worktree, "HEAD", await filesAsTree(worktree));
}

/** Commits them to the lanes' branches, and tells of each lane in a line. */
export async function commitLeftovers(lanes: TaskRecord[], site: Site): Promise<string[] | Block> {
  const [lines, failures]: [string[], string[]] = [[], []];
  for (const lane of lanes) {
    if (!await hasLeftovers(lane, site)) continue;
    const name = `Lane "${lane.lane_id}" (task ${lane.id})`;
    try {
      lines.push(`${name} left uncommitted, and now committed: ${await commitLane(lane, site)}`);
    } catch (error) {
      if (error instanceof ContainerError) return block("container_unavailable", error.message);
      if (!(error instanceof WorkRefused)) throw error;
      failures.push(`${name} left work that cannot be committed.`, error.message, error.hint);
    }
  }
  return failures.length > 0 ? block("lane_failed", failures.join("\n")) : lines;
}

async function commitLane(lane: TaskRecord, { services, signal }: Site): Promise<string> {
  const worktree = services.git.at(lane.workspace.path);
  await assertOnBranch(worktree, lane.workspace.branch);
  const snapshot = await snapshotOf(worktree);
  // What the lane committed itself is judged when its root task lands.
  const hint = `Remove each in ${worktree.path}, or commit it there yourself`;
  const work = await judgeWork(services, lane, snapshot, { start: snapshot.head, hint });
  await commitWork(services, lane, work, signal);
  return listPaths(work.uncommitted);
}

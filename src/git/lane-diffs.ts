import type { FilePart, Spool } from "../disk/spool.ts";
import type { Repo } from "./git.ts";
import { parseLaneMergeMessage } from "./merge.ts";
import { abridgedPatch, newRoom } from "./patch.ts";
import { treeOf } from "./refs.ts";
import type { ShownDiff } from "./shown-diff.ts";

export interface LaneDiff {
  lane_id: string;
  child_task_id: number;
  merge_commit: string;
  /** The task's own work, outside any lane. */
  remainder: boolean;
  /** Its parts, in order. */
  diff: FilePart[];
}

interface Commit {
  sha: string;
  parents: string[];
  subject: string;
}

/**
 * What each lane's merge brought in, in order, and lastly the task's own work, abridged. Lanes
 * cannot be told apart in a diff that a landing has moved off the task's start.
 */
export async function laneDiffs(
  spool: Spool,
  worktree: Repo,
  shown: ShownDiff,
): Promise<LaneDiff[]> {
  const { start: base, to } = shown;
  const room = newRoom();
  const between = (from: string, to: string) =>
    abridgedPatch(spool, [{ repo: worktree, from, to }], { room });
  if (shown.from !== await treeOf(worktree, base)) {
    return [ownWork([await between(shown.from, to)])];
  }
  const { line, all } = await historySince(worktree, base);
  const sections: LaneDiff[] = [];
  const own: FilePart[] = [];
  let from = base;

  if (line.some(({ subject }) => parseLaneMergeMessage(subject))) {
    // The task's own work is the stretches between merges of lanes and merges of the base.
    from = line[0]?.parents[0] ?? base;
    for (const { sha, parents: [before = from, merged], subject } of line) {
      const lane = parseLaneMergeMessage(subject);
      if (!lane && (!merged || all.has(merged))) continue;
      own.push(await between(from, before));
      from = sha;
      if (!lane) continue;
      const diff = [await between(before, sha)];
      const { laneId: lane_id, taskId: child_task_id } = lane;
      sections.push({ lane_id, child_task_id, merge_commit: sha, remainder: false, diff });
    }
  }
  const diff = [...own, await between(from, to)];
  return [...sections, ownWork(diff)];
}

export function ownWork(diff: FilePart[]): LaneDiff {
  return { lane_id: "", child_task_id: 0, merge_commit: "", remainder: true, diff };
}

/** Every commit since `base`, and the first-parent line among them, oldest first. */
async function historySince(worktree: Repo, base: string) {
  const range = ["HEAD", `^${base}`, "--"];
  const format = ["--encoding=UTF-8", "--format=%H %P%x00%s"];
  const [log, all] = await Promise.all([
    worktree.must(["rev-list", "--first-parent", "--reverse", ...format, ...range]),
    worktree.must(["rev-list", ...range]),
  ]);
  const line = log.lines.filter((entry) => entry.includes("\0")).map((entry): Commit => {
    const [ids = "", subject = ""] = entry.split("\0");
    const [sha = "", ...parents] = ids.trim().split(" ");
    return { sha, parents, subject };
  });
  return { line, all: new Set(all.lines) };
}

import type { Repo } from "./git.ts";
import { parseLaneMergeMessage } from "./merge.ts";
import { treeOf } from "./refs.ts";
import type { ShownDiff } from "./shown-diff.ts";

interface LaneDiff {
  lane_id: string;
  child_task_id: number;
  merge_commit: string;
  /** The task's own work, outside any lane. */
  remainder: boolean;
  diff: string;
}

interface Commit {
  sha: string;
  parents: string[];
  subject: string;
}

// Plumbing commands ignore most of the user's diff settings; these are the rest.
const PATCH = ["--patch", "--binary", "--find-renames", "--ignore-submodules=none"];
const CONFIG = {
  "core.abbrev": "auto",
  "diff.indentHeuristic": "true",
  "diff.renameLimit": "1000",
  "diff.suppressBlankEmpty": "false",
};

/**
 * What each lane's merge brought in, in order, and lastly the task's own work. Lanes cannot be told
 * apart in a diff that a landing has moved off the task's start.
 */
export async function laneDiffs(worktree: Repo, shown: ShownDiff): Promise<LaneDiff[]> {
  const { start: base, to } = shown;
  if (shown.from !== await treeOf(worktree, base)) {
    return [ownWork(await diffCommits(worktree, shown.from, to))];
  }
  const { line, all } = await historySince(worktree, base);
  const sections: LaneDiff[] = [];
  let own = "";
  let from = base;

  if (line.some(({ subject }) => parseLaneMergeMessage(subject))) {
    // The task's own work is the stretches between merges of lanes and merges of the base.
    from = line[0]?.parents[0] ?? base;
    for (const { sha, parents: [before = from, merged], subject } of line) {
      const lane = parseLaneMergeMessage(subject);
      if (!lane && (!merged || all.has(merged))) continue;
      own += await diffCommits(worktree, from, before);
      from = sha;
      if (!lane) continue;
      const diff = await diffCommits(worktree, before, sha);
      const { laneId: lane_id, taskId: child_task_id } = lane;
      sections.push({ lane_id, child_task_id, merge_commit: sha, remainder: false, diff });
    }
  }
  const diff = own + await diffCommits(worktree, from, to);
  return [...sections, ownWork(diff)];
}

export function ownWork(diff: string): LaneDiff {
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

/** A patch that `git apply` accepts. With `folder`, its paths are as if the repository lay there. */
export async function patchBetween(
  repo: Repo,
  from: string,
  to: string,
  folder?: string,
): Promise<Uint8Array> {
  // The lines that tell of a rename take no prefix.
  const under = folder
    ? [`--src-prefix=a/${folder}/`, `--dst-prefix=b/${folder}/`, "--no-renames"]
    : [];
  return (await repo.must(["diff-tree", ...PATCH, ...under, from, to, "--"], { config: CONFIG }))
    .bytes;
}

async function diffCommits(worktree: Repo, from: string, to: string): Promise<string> {
  return from === to ? "" : new TextDecoder().decode(await patchBetween(worktree, from, to));
}

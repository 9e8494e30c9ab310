import { type Change, changesBetween } from "../../git/changes.ts";
import { listPaths } from "../../git/errors.ts";
import { filesAsTree } from "../../git/files-tree.ts";
import { changesMatching, takeBack } from "../../git/protected.ts";
import { branchRef } from "../../git/refs.ts";
import type { Verdict } from "../../runs/execute.ts";
import type { Site } from "../run/site.ts";

/**
 * Fails an attempt that changed protected paths since the tree `before`, and puts them back: an
 * agent cannot restore an uncommitted test that it has overwritten.
 */
export async function enforceProtection(
  site: Site,
  before: string,
  globs: readonly string[],
): Promise<Verdict | undefined> {
  const { worktree } = site;
  if (globs.length === 0 || !await worktree.exists()) return undefined;
  const after = await filesAsTree(worktree);
  const changes = await changesMatching(worktree, { from: before, to: after, globs });
  const own = changes.length === 0 ? [] : await lessTheBases(site, changes);
  if (own.length === 0) return undefined;
  await takeBack(worktree, before, own);
  const detail = `The agent changed protected files, which were put back: ${
    listPaths(own.map(({ path }) => path))
  }`;
  return {
    kind: "failed",
    reason: "protected_changed",
    detail: `${detail}\nTo see what it had written: git diff ${before} ${after}`,
    output: `${detail}\nDo the work without changing: ${globs.join(" ")}`,
  };
}

/** What came in with a merge of the base is not the agent's doing. */
async function lessTheBases({ worktree, task }: Site, changes: Change[]): Promise<Change[]> {
  const merged = await worktree.run(["merge-base", "HEAD", branchRef(task.workspace.base_branch)]);
  if (merged.code !== 0) return changes;
  const key = ({ path, mode, blob }: Change) => `${mode} ${blob} ${path}`;
  const brought = new Set(
    (await changesBetween(worktree, task.workspace.base_sha!, merged.text)).map(key),
  );
  return changes.filter((change) => !brought.has(key(change)));
}

import type { Outcome } from "../../engine/run/outcome.ts";
import type { Site } from "../../engine/run/site.ts";
import { amend } from "../../engine/transition.ts";
import { filesAsTree } from "../../git/files-tree.ts";
import { findCommit } from "../../git/refs.ts";
import { assertOnBranch } from "../../git/status.ts";
import { markSent } from "./comments.ts";
import { commitRevision } from "./commit.ts";

/**
 * What goes before and after a revision's step, which `interpret` runs. Each part can be done
 * twice, so a crash anywhere is mended by coming through here again.
 */
export async function runRevision(
  { services: { store }, task, worktree, signal }: Site,
  interpret: () => Promise<Outcome>,
): Promise<Outcome> {
  const round = task.follow_up!;
  const revision = round.revision!;
  await assertOnBranch(worktree, task.branch_name);
  const before = revision.before ?? await filesAsTree(worktree);
  const head = revision.head ?? await findCommit(worktree, "HEAD");
  signal.throwIfAborted();
  amend(store, task, { follow_up: { ...round, revision: { ...revision, before, head } } });

  const outcome = await interpret();
  if (outcome.kind !== "advance") return outcome;
  // At a gate, what is uncommitted is left for the steps that follow it.
  const earlier = round.returnTo === "done" && head ? { head, message: task.title } : undefined;
  await commitRevision(worktree, { before, message: `Revise: ${task.title}`, earlier }, signal);
  markSent(store, task, revision.comments);
  return outcome;
}

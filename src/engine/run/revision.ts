import { requireTask } from "../../engine/lookup.ts";
import { WorkRefused } from "../../engine/outgoing/errors.ts";
import { passPreCommit } from "../../engine/outgoing/pre-commit.ts";
import type { Outcome } from "../../engine/run/outcome.ts";
import type { Site } from "../../engine/run/site.ts";
import { amend } from "../../engine/transition.ts";
import { gitError } from "../../git/errors.ts";
import { filesAsTree } from "../../git/files-tree.ts";
import { findCommit } from "../../git/refs.ts";
import { assertOnBranch } from "../../git/status.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { changeWork, type Revision } from "../../task/extra-work.ts";
import { commitRevision } from "../outgoing/revision.ts";
import { changeComments } from "../transition.ts";

/**
 * What goes before and after a revision's step, which `interpret` runs. Each part can be done
 * twice, so a crash anywhere is fixed by coming through here again.
 */
export async function runRevision(
  revision: Revision,
  { services, task, worktree, workplace, signal }: Site,
  interpret: () => Promise<Outcome>,
): Promise<Outcome> {
  const { store } = services;
  await assertOnBranch(worktree, task.workspace.branch);
  const before = revision.before ?? await filesAsTree(worktree);
  const head = revision.head ?? await findCommit(worktree, "HEAD");
  signal.throwIfAborted();
  amend(store, task, changeWork(task, { ...revision, before, head }));

  const outcome = await interpret();
  if (outcome.kind !== "advance") return outcome;
  // At a gate, what is uncommitted is left for the steps that follow it.
  const earlier = revision.returnTo !== "awaiting_gate" && head
    ? { head, message: task.title }
    : undefined;
  await commitRevision(worktree, {
    ...{ before, message: `Revise: ${task.title}`, earlier },
    isUnhooked: workplace.container !== undefined,
    passHook: async (tree) =>
      passPreCommit(services, requireTask(store, task.id), {
        tree,
        files: await filesAsTree(worktree),
      }, signal),
  }, signal).catch((error) => {
    throw error instanceof WorkRefused ? gitError(error.message, error.hint) : error;
  });
  markSent(store, task, revision.comments);
  return outcome;
}

function markSent(store: Store, task: TaskRecord, ids: readonly number[]): void {
  const open = store.comments.open(task.id).filter(({ id }) => ids.includes(id));
  if (open.length === 0) return;
  changeComments(store, task, () => {
    for (const { id } of open) store.comments.update(id, { state: "sent" });
  });
}

import { VincentError } from "../../base/errors.ts";
import type { Ui } from "../core/view.ts";

// What archiving and deleting ask, of a task and of a chat alike.

export const ARCHIVING = "The worktree is removed. The branch stays if it holds a commit.";

/** Returns only if `error` refuses a dirty worktree, and the user will lose its changes. */
export async function confirmDiscard(ui: Ui, error: unknown): Promise<void> {
  if (!(error instanceof VincentError) || error.details?.reason !== "worktree_dirty") throw error;
  await ui.ask.confirm("Discard for good what only its worktree has?", error.message);
}

export function askToDeleteBranch(ui: Ui, count = 1): Promise<boolean> {
  return ui.ask.pick({
    label: count > 1 ? "And their branches?" : "And its branch?",
    choices: [
      { value: false, label: "Keep" },
      { value: true, label: "Delete", note: "if all its work is on the base" },
    ],
  });
}

import { conflict, VincentError } from "../../base/errors.ts";
import { readDiff } from "../../client/diff.ts";
import type { Task } from "../../contract/tasks/tasks.ts";
import { checkedLine } from "../../display/task/checked.ts";
import { sizeText } from "../../display/task/patch.ts";
import { noteText } from "../../display/task/review-notes.ts";
import { indented, paint, type Text } from "../../display/text.ts";
import { type FileChoices, type Outline, outlineOf } from "../core/reviews.ts";
import type { Ui } from "../core/view.ts";

// What landing, pushing and merging share: each is of one diff, which the user is told of.

export interface Review {
  task: Task;
  /** A task without a worktree has none. */
  diff?: Outline;
  wasOpened: boolean;
}

/** The present diff, which the prompt must describe. Refuses once if another was last on show. */
export async function reviewOf(ui: Ui, task: Task): Promise<Review> {
  if (!task.worktree_path || task.state === "archived") return { task, wasOpened: false };
  const seen = ui.reviews.seen.get(task.id);
  const diff = outlineOf(await readDiff(ui.client, task.id));
  if (!seen || seen.tree === diff.tree) return { task, diff, wasOpened: !!seen };
  ui.reviews.seen.delete(task.id);
  throw conflict(`the files of task ${task.id} have changed since you opened its diff`, {
    hint: "Nothing was done. Read the diff as it is now, and try again.",
  });
}

/** Lines for a prompt: the diff's size and notes, its check, and how its files were settled. */
export function reviewLines({ task, diff, wasOpened }: Review, files: FileChoices = {}): Text[] {
  return [
    diff && [sizeText(diff.files), !wasOpened && paint.dim(" (you have not opened this diff)")],
    checkedLine(task),
    ...diff?.notes.map(noteText) ?? [],
    files.include?.length && `includes ${files.include.join(", ")}`,
    files.exclude?.length && `leaves out ${files.exclude.join(", ")}`,
  ].filter(Boolean);
}

export function asParagraph(lines: readonly Text[]): Text {
  return lines.map((line, index) => [index > 0 && "\n", line]);
}

export function isRefusal(error: unknown, reason: string): error is VincentError {
  return error instanceof VincentError && error.details?.reason === reason;
}

/** Sends a request with the review's tree. A diff found to be stale no longer counts as seen. */
export async function sendReviewed<Answer>(
  ui: Ui,
  { task, diff }: Review,
  send: (tree?: string) => Promise<Answer>,
): Promise<Answer> {
  try {
    return await send(diff?.tree);
  } catch (error) {
    if (isRefusal(error, "stale_tree")) ui.reviews.seen.delete(task.id);
    throw error;
  }
}

/** Prints why the files are suspect, in the daemon's words. */
export function printSuspects(ui: Ui, why: string, hint = ""): void {
  ui.print(["", ...indented(why, "", "yellow"), ...namesFlags(hint) ? [] : [paint.dim(hint)]]);
}

/** Whether a hint only says how the command line settles suspect files. */
function namesFlags(hint: string): boolean {
  return hint.includes("--include PATH");
}

/** Asks which suspect files to include, among them those that were settled `before`. */
export async function settleFiles(
  ui: Ui,
  { id }: Task,
  paths: readonly string[],
  before: FileChoices,
): Promise<FileChoices> {
  const all = [...new Set([...paths, ...before.include ?? [], ...before.exclude ?? []])];
  const include = await ui.ask.pickMany({
    label: `Tick the files of task ${id} to include; the rest are left out`,
    choices: all.map((path) => ({ value: path, label: path })),
  }, before.include);
  return { include, exclude: all.filter((path) => !include.includes(path)) };
}

import { VincentError } from "../../base/errors.ts";
import { readDiff } from "../../client/diff.ts";
import type { Task } from "../../contract/tasks/tasks.ts";
import { joined } from "../../display/format.ts";
import { checkDetail, checkedWord } from "../../display/task/checked.ts";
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

/** The diff that was last on show, or else the present one, which the prompt must then describe. */
export async function reviewOf(ui: Ui, task: Task): Promise<Review> {
  if (!task.worktree_path || task.state === "archived") return { task, wasOpened: false };
  const seen = ui.reviews.seen.get(task.id);
  return { task, diff: seen ?? outlineOf(await readDiff(ui.client, task.id)), wasOpened: !!seen };
}

/** Lines for a prompt: the diff's size and notes, its check, and how its files were settled. */
export function reviewLines({ task, diff, wasOpened }: Review, files: FileChoices = {}): Text[] {
  const detail = checkDetail(task);
  return [
    diff && [sizeText(diff.files), !wasOpened && paint.dim(" (you have not opened the diff)")],
    [checkedWord(task), detail && `: ${detail}`],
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

interface Suspects {
  paths: string[];
  /** The daemon's words, which say what is suspect about each. */
  why: string;
}

/** Asks which suspect files to include, among them those that were settled `before`. */
export async function settleFiles(
  ui: Ui,
  { id }: Task,
  { paths, why }: Suspects,
  before: FileChoices = {},
): Promise<FileChoices> {
  const all = [...new Set([...paths, ...before.include ?? [], ...before.exclude ?? []])];
  ui.print(["", ...indented(joined(": ", `task ${id}`, why), "", "yellow")]);
  const include = await ui.ask.pickMany({
    label: `Tick the files of task ${id} to include; the rest are left out`,
    choices: all.map((path) => ({ value: path, label: path })),
  }, before.include);
  return { include, exclude: all.filter((path) => !include.includes(path)) };
}

import type { Diff } from "../../client/diff.ts";
import type { Body } from "../../contract/operations.ts";
import { type FileStat, fileStats } from "../../display/task/patch.ts";
import { type ReviewNote, reviewNotes } from "../../display/task/review-notes.ts";

/** What a prompt says of a diff, and the tree that stands for it. */
export interface Outline {
  tree: string;
  files: FileStat[];
  notes: ReviewNote[];
}

export function outlineOf({ patch, tree }: Diff): Outline {
  return { tree, files: fileStats(patch), notes: reviewNotes(patch) };
}

export type FileChoices = Pick<Body<"task_land">, "include" | "exclude">;

/** What the user has seen and said of tasks' diffs since the UI started, by task. */
export class Reviews {
  /** The diff that was last on show. */
  readonly seen = new Map<number, Outline>();
  /** The suspect files that the last landing settled, which its failure does not name again. */
  readonly choices = new Map<number, FileChoices>();
}

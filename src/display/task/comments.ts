// Where a review comment stands in a diff.
import type { Comment } from "../../contract/tasks/review.ts";
import type { PatchFile, PatchLine } from "./patch.ts";

export type Anchor = Pick<Comment, "path" | "side" | "line">;

/** The quote of a line longer than this may be only its start. */
const LONG_LINE = 1_000;

/** The old side of a renamed file goes by either name. */
export function isOnFile({ path, side }: Anchor, file: Pick<PatchFile, "path" | "formerPath">) {
  return path === file.path || (side === "old" && path === file.formerPath);
}

/** Whether the line is the one that was commented on, and still says the same. */
export function isOnLine({ side, line, quote }: Anchor & { quote: string }, shown: PatchLine) {
  if (shown[side] !== line) return false;
  const text = quoteOf(shown, side);
  return text === quote || (quote.length >= LONG_LINE && text.startsWith(quote));
}

/** The line as the daemon quotes it: without its CR, or the file's byte order mark. */
export function quoteOf(line: PatchLine, side: Anchor["side"]): string {
  const text = line.text.replace(/\r$/, "");
  return line[side] === 1 ? text.replace(/^\ufeff/, "") : text;
}

import type { Comment } from "../../../../contract/tasks/review.ts";
import { isOnFile, isOnLine } from "../../../../display/task/comments.ts";
import { hunksOf, type PatchFile, type PatchLine } from "../../../../display/task/patch.ts";

export type DiffRow =
  | { kind: "file"; path: string; file: PatchFile; unfolded: boolean; comments: number }
  | { kind: "hunk"; path: string; header: string }
  | { kind: "omitted"; path: string; file: PatchFile }
  | { kind: "line"; path: string; line: PatchLine }
  | { kind: "comment"; path: string; comment: Comment; unplaced: boolean };

/** Where a comment on the line goes: in the old file if it was removed, else in the new one. */
export function placeOf(line: PatchLine): Pick<Comment, "side" | "line"> {
  return line.kind === "del" ? { side: "old", line: line.old! } : { side: "new", line: line.new! };
}

/** Each file, with the lines of those unfolded. A comment whose line is gone is shown all the same. */
export function diffRows(
  files: readonly PatchFile[],
  comments: readonly Comment[],
  unfolded: ReadonlySet<string>,
): DiffRow[] {
  const rows = files.flatMap((file): DiffRow[] => {
    const { path } = file;
    const own = comments.filter((comment) => isOnFile(comment, file));
    const open = own.filter(({ state }) => state === "open").length;
    const head = {
      kind: "file",
      path,
      file,
      unfolded: unfolded.has(path),
      comments: open,
    } as const;
    return head.unfolded ? [head, ...fileRows(file, own)] : [head];
  });
  const strays = comments.filter((comment) => !files.some((file) => isOnFile(comment, file)));
  return [...rows, ...unplacedRows(strays)];
}

function fileRows(file: PatchFile, comments: readonly Comment[]): DiffRow[] {
  const { path } = file;
  const unplaced = new Set(comments);
  const lineRows = (line: PatchLine): DiffRow[] => [
    { kind: "line", path, line },
    ...comments.filter((comment) => isOnLine(comment, line) && unplaced.delete(comment))
      .map((comment) => ({ kind: "comment", path, comment, unplaced: false } as const)),
  ];
  const rows = hunksOf(file).flatMap(({ header, lines }): DiffRow[] => [
    { kind: "hunk", path, header },
    ...lines.flatMap(lineRows),
  ]);
  if (file.omitted) rows.push({ kind: "omitted", path, file });
  return [...unplacedRows([...unplaced]), ...rows];
}

function unplacedRows(comments: readonly Comment[]): DiffRow[] {
  return comments.map((comment) => ({
    kind: "comment",
    path: comment.path,
    comment,
    unplaced: true,
  }));
}

/** The same for a row from one reading of the diff to the next. */
export function rowKey(row: DiffRow): string {
  if (row.kind === "comment") return String(row.comment.id);
  if (row.kind === "line") return JSON.stringify([row.path, placeOf(row.line)]);
  return JSON.stringify([row.path, row.kind === "hunk" ? row.header : row.kind]);
}

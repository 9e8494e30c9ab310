// Which comments, sent or being written, stand under which lines of the diff on show.
import { createContext } from "preact";
import { useMemo, useRef } from "preact/hooks";
import type { Comment } from "../../../contract/tasks/review.ts";
import { type Anchor, isOnFile, isOnLine, quoteOf } from "../../../display/task/comments.ts";
import { isPrintable } from "../../../display/task/patch.ts";
import { useDraft } from "../../ui/controls/draft.ts";
import { toastWithUndo } from "../../ui/feedback/toast.tsx";
import type { DiffFile, Line } from "./diff/layout.ts";

/** Where a comment on this line can be, the usual side first. */
export function anchorsOf(path: string, line: Line): Anchor[] {
  return (["new", "old"] as const).flatMap((side) =>
    line[side] ? [{ path, side, line: line[side] }] : []
  );
}

export function keyOf({ path, side, line }: Anchor): string {
  return `${side}:${line}:${path}`;
}

/** A line as it was on screen. */
export type Quoted = Anchor & Pick<Comment, "quote">;

type Unsent = Quoted & Pick<Comment, "body">;

/** The comments that are being written on a task's diff, each known by its line. */
export function useUnsent(taskId: number) {
  const draft = useDraft(`comments.${taskId}`, { all: [] as Unsent[] });
  // A request or an Undo may end long after the render that began it.
  const latest = useRef(draft.values.all);
  latest.current = draft.values.all;
  const set = (all: Unsent[]) => draft.set({ all: latest.current = all });
  const isAt = (a: Quoted, b: Quoted) => keyOf(a) === keyOf(b) && a.quote === b.quote;
  const without = (at: Quoted) => latest.current.filter((each) => !isAt(each, at));
  return {
    all: draft.values.all,
    textAt: (at: Quoted) => latest.current.find((each) => isAt(each, at))?.body ?? "",
    write: (at: Quoted, body: string) => set([...without(at), { ...at, body }]),
    drop: (at: Quoted) => set(without(at)),
  };
}

interface Threads {
  taskId: number;
  /** Of the diff on show. */
  tree: string;
  /** Absent when the task takes no comments. */
  begin?(anchor: Anchor): void;
  /** Throws away what was being written. The person can undo that. */
  discard(draft: Quoted): void;
  hasThread(anchor: Anchor): boolean;
  placed: Map<string, Comment[]>;
  /** Those whose line has changed since, or is not in the diff. */
  unplaced: Comment[];
  drafts: Map<string, Quoted>;
  /** Drafts whose line has changed. The next line that is clicked takes the first. */
  displaced: Quoted[];
  /** A file that is left out of the diff, though a draft is on one of its lines. */
  unopened?: DiffFile;
}

export const Commenting = createContext<Threads>(undefined!);

export function useThreads(
  taskId: number,
  { files, tree }: { files: DiffFile[]; tree: string },
  comments: Comment[],
  open: boolean,
): Threads {
  const unsent = useUnsent(taskId);
  const begun = open ? unsent.all : [];
  // Every line of the diff is drawn anew with these, so they must not change with each key.
  const outline = JSON.stringify([comments, begun.map((each) => ({ ...each, body: !each.body }))]);
  return useMemo(() => {
    const placed = Map.groupBy(comments, (each) => placeOf(each, files));
    const written = Map.groupBy(begun, (each) => placeOf(each, files));
    const lost = written.get("")?.filter(({ body }) => body) ?? [];
    const unopenedOf = (draft: Quoted) =>
      files.find((file) => file.omitted && isPrintable(file) && isOnFile(draft, file));
    const displaced = lost.filter((draft) => !unopenedOf(draft));
    written.delete("");
    const drafts = new Map([...written].map(([key, [first]]) => [key, first!]));
    function begin(anchor: Anchor) {
      if (drafts.has(keyOf(anchor))) return;
      const at = { ...anchor, quote: quoteOf(find(anchor, files)!.line, anchor.side) };
      const [moved] = displaced;
      // A click on a line's number comes twice: from the number and from the line.
      unsent.write(at, unsent.textAt(at) || (moved ? unsent.textAt(moved) : ""));
      if (moved) unsent.drop(moved);
    }
    function discard(draft: Quoted) {
      const text = unsent.textAt(draft);
      unsent.drop(draft);
      if (text.trim()) {
        toastWithUndo("Discarded the unsent comment", () => unsent.write(draft, text));
      }
    }
    return {
      taskId,
      tree,
      placed,
      drafts,
      displaced,
      unopened: lost.map(unopenedOf).find(Boolean),
      unplaced: placed.get("") ?? [],
      ...open && { begin },
      discard,
      hasThread: (anchor) => placed.has(keyOf(anchor)) || drafts.has(keyOf(anchor)),
    };
  }, [taskId, files, tree, open, outline]);
}

function find(anchor: Anchor, files: DiffFile[]): { path: string; line: Line } | undefined {
  for (const file of files.filter((each) => isOnFile(anchor, each))) {
    const line = file.blocks.flatMap(({ lines }) => lines)
      .find((each) => each[anchor.side] === anchor.line);
    if (line) return { path: file.path, line };
  }
}

/** The key of its thread, or "" if the diff no longer has its line. */
function placeOf(quoted: Quoted, files: DiffFile[]): string {
  const found = find(quoted, files);
  return found && isOnLine(quoted, found.line) ? keyOf({ ...quoted, path: found.path }) : "";
}

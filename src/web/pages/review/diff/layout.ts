import {
  type FileStat,
  hunksOf,
  parsePatch,
  type PatchLine,
} from "../../../../display/task/patch.ts";

export interface Line extends PatchLine {
  /** The line that it replaces, or that replaces it. */
  counterpart?: Line;
}

/** A stretch of one hunk that is short enough to draw at once. */
export interface Block {
  /** The hunk's `@@` line, on its first block. */
  header?: string;
  lines: Line[];
}

export interface DiffFile extends FileStat {
  formerPath: string;
  omitted?: number;
  /** The lines before its first hunk. */
  head: string[];
  /** Such as `new` or `renamed from a.txt`. */
  notes: string[];
  blocks: Block[];
}

const BLOCK_LINES = 120;

export function layOutDiff(patch: string): DiffFile[] {
  return parsePatch(patch).map((file) => ({
    ...file,
    notes: file.head.flatMap(noteOf),
    blocks: hunksOf(file).flatMap(split),
  }));
}

function noteOf(line: string): string[] {
  if (line.startsWith("new file mode 120000")) return ["new link"];
  if (line.startsWith("new file")) return ["new"];
  if (line.startsWith("deleted file")) return ["deleted"];
  if (line.startsWith("new mode")) return [`mode ${line.slice(-3)}`];
  const [, verb, from] = /^(rename|copy) from (.*)/s.exec(line) ?? [];
  return verb ? [`${verb === "copy" ? "copied" : "renamed"} from ${from}`] : [];
}

/** Pairs each removed line with the one added in its place, and cuts the hunk into blocks. */
function split({ header, lines }: Block): Block[] {
  const blocks: Block[] = [{ header, lines: [] }];
  const add = (part: Line[]) => {
    if (blocks.at(-1)!.lines.length >= BLOCK_LINES) blocks.push({ lines: [] });
    blocks.at(-1)!.lines.push(...part);
  };
  for (let at = 0; at < lines.length;) {
    const take = (kind: Line["kind"]) => {
      const from = at;
      while (lines[at]?.kind === kind) at++;
      return lines.slice(from, at);
    };
    for (const line of take("same")) add([line]);
    const [removed, added] = [take("del"), take("add")];
    removed.slice(0, added.length).forEach((line, i) =>
      [line.counterpart, added[i]!.counterpart] = [added[i], line]
    );
    // A long rewrite goes in instalments of both sides, so that counterparts always share a block.
    for (let i = 0; i < Math.max(removed.length, added.length); i += BLOCK_LINES) {
      add([...removed.slice(i, i + BLOCK_LINES), ...added.slice(i, i + BLOCK_LINES)]);
    }
  }
  return blocks;
}

/** The rows of the side-by-side view. */
export function sideBySide(lines: readonly Line[]): [left?: Line, right?: Line][] {
  return lines.flatMap((line): [Line?, Line?][] => {
    if (line.kind === "same") return [[line, line]];
    if (line.kind === "del") return [[line, line.counterpart]];
    return line.counterpart ? [] : [[undefined, line]];
  });
}

/** How many rows the files take, with one for each heading. */
export function lineCount(files: DiffFile[]): number {
  return files.flatMap(({ blocks }) => blocks)
    .reduce((sum, { lines }) => sum + lines.length, files.length);
}

import { MIB, plural } from "../../base/text.ts";
import { size } from "../format.ts";
import { paint, type Text } from "../text.ts";

export interface FileStat {
  path: string;
  added: number;
  removed: number;
  binary: boolean;
  /** It is too large to be compared, so its lines were not counted. In bytes. */
  huge?: number;
}

/** One file's part of a git patch. A renamed file goes by its new path. */
export interface PatchFile extends FileStat {
  formerPath: string;
  /** An abridged patch has left out so many bytes of its changes. */
  omitted?: number;
  /** The lines before its first hunk, and the rest. */
  head: string[];
  body: string[];
}

export interface Hunk {
  /** The `@@` line. */
  header: string;
  lines: PatchLine[];
}

export interface PatchLine {
  kind: "add" | "del" | "same";
  text: string;
  /** Its number on each side that has it. */
  old?: number;
  new?: number;
  /** The file ends with it, and no newline. */
  unended?: boolean;
}

export function parsePatch(patch: string): PatchFile[] {
  return [...filesIn(patch)];
}

/** One at a time, for a caller that keeps little of each. */
export function filesIn(patch: string): IteratorObject<PatchFile> {
  return patch.split(/(?:^|\n)diff --git /).values().drop(1).map((section) => {
    const lines = section.split("\n");
    // Past the first hunk header, `--- x` is a removed line and no longer a file's name.
    const firstHunk = lines.findIndex((line) => line.startsWith("@@ "));
    const head = firstHunk < 0 ? lines : lines.slice(0, firstHunk);
    const body = lines.slice(head.length);
    const count = (sign: string) => body.filter((line) => line[0] === sign).length;
    return {
      path: pathOf(head, "to"),
      formerPath: pathOf(head, "from"),
      added: count("+"),
      removed: count("-"),
      binary: head.some((line) => /^(GIT binary patch$|Binary files )/.test(line)),
      head,
      body,
      ...omissionIn(head),
    };
  });
}

function omissionIn(head: string[]): Partial<PatchFile> {
  const [, bytes, binary, added, removed] =
    /^Omitted (\d+)(?: (binary)| \+(\d+) -(\d+))?$/m.exec(head.slice(-2).join("\n")) ?? [];
  if (!bytes) return {};
  const omitted = Number(bytes);
  if (binary) return { omitted, binary: true };
  return added
    ? { omitted, added: Number(added), removed: Number(removed) }
    : { omitted, huge: omitted };
}

export function fileStats(patch: string): FileStat[] {
  return Array.from(filesIn(patch), ({ path, added, removed, binary, huge }) => ({
    path,
    added,
    removed,
    binary,
    ...huge && { huge },
  }));
}

/** Whether an omitted file is small enough to be fetched and drawn. */
export function isPrintable({ omitted = 0, binary }: Pick<PatchFile, "omitted" | "binary">) {
  return !binary && omitted <= 4 * MIB;
}

export function omissionWords({ omitted = 0, huge }: Pick<PatchFile, "omitted" | "huge">): string {
  return huge
    ? `This file has ${size(huge)}, which is too large to compare.`
    : `Its changes (${size(omitted)}) are left out, to keep this diff small.`;
}

export function hunksOf({ body }: PatchFile): Hunk[] {
  const hunks: Hunk[] = [];
  let lines: PatchLine[] = [];
  let [old, next] = [0, 0];
  for (const raw of body) {
    const text = raw.slice(1);
    if (raw[0] === "@") {
      [old, next] = /-(\d+)\S* \+(\d+)/.exec(raw)!.slice(1).map(Number) as [number, number];
      hunks.push({ header: raw, lines: lines = [] });
    } else if (raw[0] === "+") lines.push({ kind: "add", text, new: next++ });
    else if (raw[0] === "-") lines.push({ kind: "del", text, old: old++ });
    else if (raw[0] === " ") lines.push({ kind: "same", text, old: old++, new: next++ });
    else if (raw[0] === "\\") lines.at(-1)!.unended = true;
  }
  return hunks;
}

function pathOf([names = "", ...head]: string[], end: "to" | "from"): string {
  const moving = new RegExp(`^(?:rename|copy) ${end} (.*)`, "s");
  const moved = head.map((line) => moving.exec(line)?.[1]).find(Boolean);
  // Otherwise both halves of `a/PATH b/PATH` are alike, which settles where a spaced path ends.
  return moved ? unquote(moved) : unquote(names.slice((names.length + 1) / 2)).slice("b/".length);
}

const ESCAPES: Record<string, string> = {
  a: "\x07",
  b: "\b",
  t: "\t",
  n: "\n",
  v: "\v",
  f: "\f",
  r: "\r",
};

/** Undoes git's C-style quoting, in which runs of octal escapes spell UTF-8. */
function unquote(path: string): string {
  if (!path.startsWith('"')) return path;
  return path.slice(1, -1).replace(/((?:\\[0-7]{3})+)|\\(.)/g, (_, octal?: string, char = "") => {
    if (!octal) return ESCAPES[char] ?? char;
    const bytes = Uint8Array.from(octal.slice(1).split("\\"), (digits) => parseInt(digits, 8));
    return new TextDecoder().decode(bytes);
  });
}

export function statCells({ path, added, removed, binary, huge }: FileStat): Text[] {
  if (huge) return [path, size(huge), ""];
  if (binary) return [path, "binary", "binary"];
  return [path, paint.green(`+${added}`), paint.red(`-${removed}`)];
}

/** `2 files, +10 -3` */
export function sizeText(files: readonly FileStat[]): Text {
  const sum = (key: "added" | "removed") => files.reduce((total, file) => total + file[key], 0);
  return sizeWords({ files: files.length, added: sum("added"), removed: sum("removed") });
}

export function sizeWords(
  { files, added, removed }: Record<"files" | "added" | "removed", number>,
): Text {
  return [`${plural(files, "file")}, `, [paint.green(`+${added}`), " ", paint.red(`-${removed}`)]];
}

/** Colours the lines of a patch, which it must be given in order. */
export function patchPainter(): (line: string) => Text {
  let inHunk = false;
  return (line) => {
    if (line.startsWith("diff --git ")) inHunk = false;
    if (line.startsWith("@@ ")) inHunk = true;
    if (!inHunk) {
      const omission = omissionIn([line]);
      return omission.omitted ? paint.yellow(omissionWords(omission)) : paint.bold(line);
    }
    if (line[0] === "@") return paint.cyan(line);
    return line[0] === "+" ? paint.green(line) : line[0] === "-" ? paint.red(line) : line;
  };
}

import type * as Languages from "./languages.ts";
import type { Line } from "./layout.ts";

export interface Token {
  text: string;
  /** Its syntax class. */
  kind?: string;
  /** It is where the line differs from its counterpart. */
  changed?: boolean;
}

/** A grammar can take quadratic time on a longer one, which is seldom meant for reading anyway. */
const LONGEST_LINE = 400;

type Highlighter = typeof Languages.highlighter;
type Node = ReturnType<Highlighter["highlight"]>["children"][number];

/** Each line's tokens. A side is read as a whole, so that a comment or a string can span lines. */
export function tokenize(
  path: string,
  lines: readonly Line[],
  highlighter?: Highlighter,
): Map<Line, Token[]> {
  const language = path.slice(path.lastIndexOf(".") + 1).toLowerCase();
  const tokens = new Map<Line, Token[]>(lines.map((line) => [line, [{ text: line.text }]]));
  if (highlighter?.registered(language)) {
    for (const absent of ["add", "del"]) {
      const side = lines.filter(({ kind, text }) => kind !== absent && text.length <= LONGEST_LINE);
      const tree = highlighter.highlight(language, side.map(({ text }) => text).join("\n"));
      const rows: Token[][] = [[]];
      collect(tree.children, undefined, rows);
      if (rows.length === side.length) side.forEach((line, at) => tokens.set(line, rows[at]!));
    }
  }
  for (const line of lines) tokens.set(line, withChange(tokens.get(line)!, line));
  return tokens;
}

function collect(nodes: readonly Node[], kind: string | undefined, rows: Token[][]): void {
  for (const node of nodes) {
    if (node.type === "element") {
      collect(node.children, String([node.properties.className].flat()[0]), rows);
    }
    if (node.type !== "text") continue;
    node.value.split("\n").forEach((text, at) => {
      if (at > 0) rows.push([]);
      if (text) rows.at(-1)!.push({ text, kind });
    });
  }
}

function withChange(tokens: Token[], { text, counterpart }: Line): Token[] {
  const [from, to] = counterpart && text.length <= LONGEST_LINE
    ? changedRange(text, counterpart.text)
    : [0, 0];
  if (from >= to) return tokens;
  let offset = 0;
  return tokens.flatMap(({ text, kind }) => {
    const [start, end] = [Math.max(0, from - offset), Math.max(0, to - offset)];
    offset += text.length;
    return [
      { text: text.slice(0, start), kind },
      { text: text.slice(start, end), kind, changed: true },
      { text: text.slice(end), kind },
    ].filter((part) => part.text);
  });
}

/** The words of `text` between what it shares with `other` at each end; none if that is little. */
function changedRange(text: string, other: string): [from: number, to: number] {
  const words = (line: string) => line.slice(0, LONGEST_LINE).match(/[\p{L}\p{N}_]+|./gsu) ?? [];
  const [mine, theirs]: [string[], string[]] = [words(text), words(other)];
  let [from, to] = [0, text.length];
  while (mine.length > 0 && mine[0] === theirs[0]) from += (theirs.shift(), mine.shift()!).length;
  while (mine.length > 0 && mine.at(-1) === theirs.at(-1)) to -= (theirs.pop(), mine.pop()!).length;
  const shared = (text.slice(0, from) + text.slice(to)).trim().length;
  return shared * 3 < Math.max(text.trim().length, other.trim().length) ? [0, 0] : [from, to];
}

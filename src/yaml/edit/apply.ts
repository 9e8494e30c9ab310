import { stringify } from "yaml";
import { invalid, VincentError } from "../../base/errors.ts";
import { sameData } from "../data.ts";
import { type Edit, type PatchOp, planEdit } from "./ops.ts";
import { dataAt, meaningOf, readSource, type Source } from "./source.ts";

/**
 * Edits YAML in place. Printing a parsed document again would lose its author's layout, so each op
 * changes only the text of its own value, and the result is read back to prove it.
 */
export function applyOps(original: string, ops: readonly PatchOp[]): string {
  const first = readSource(withPlainLineEnds(original));
  if ("message" in first) {
    throw invalid(
      `the file cannot be edited until it is YAML again: line ${first.line}: ${first.message}`,
    );
  }
  let [source, text] = [first, original];
  for (const [index, op] of ops.entries()) {
    try {
      source = perform(source, planEdit(source, op));
    } catch (error) {
      if (!(error instanceof VincentError)) throw error;
      throw invalid(`ops[${index}]: cannot ${op.op} ${op.path}: ${error.message}`);
    }
    text = restoreLineEnds(text, source.text);
  }
  return text;
}

/** The op that makes the value at `path` exactly `text`. */
export function setText(path: string, text: string): PatchOp {
  if (text.includes("\n")) return { op: "set", path, value: text, block: true };
  return { op: "set", path, value: stringify(text, { lineWidth: 0, blockQuote: false }).trimEnd() };
}

export function perform({ root }: Source, { at, change, texts }: Edit): Source {
  const wanted = meaningOf(root);
  change(dataAt(wanted, at) as Parameters<typeof change>[0]);
  for (const text of texts) {
    const edited = readSource(text);
    if ("root" in edited && sameData(meaningOf(edited.root), wanted)) return edited;
  }
  throw invalid("that would disturb the text around it; make this edit in the file itself");
}

/** Edits are made on text whose every line ends in LF; the file's own line ends return after. */

const LINE_END = /\r\n|\r|\n/g;

export function withPlainLineEnds(text: string): string {
  return text.replace(LINE_END, "\n").replace(/(?<!\n)$/, "\n");
}

/** `edited`, where each line ends as it did in `original`, and a new one as its neighbour. */
export function restoreLineEnds(original: string, edited: string): string {
  const [before, after] = [linesOf(withPlainLineEnds(original)), linesOf(edited)];
  const ends = original.match(LINE_END) ?? [];
  const shift = before.length - after.length;
  const firstChange = after.findIndex((line, at) => line !== before[at]);
  const lastChange = after.findLastIndex((line, at) => line !== before[at + shift]);
  const unfinished = /[^\r\n]$/.test(original);
  return after.map((line, at) => {
    if (unfinished && line && at === after.length - 1) return line;
    const inPlace = shift === 0 || firstChange < 0 || at < firstChange;
    const kept = inPlace ? at : at > lastChange ? at + shift : firstChange;
    return line + (ends[kept] ?? ends[0] ?? "\n");
  }).join("");
}

function linesOf(text: string): string[] {
  return text.split("\n").slice(0, -1);
}

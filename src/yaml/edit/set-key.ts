import { CST, isMap, Lexer, parseDocument } from "yaml";
import { invalid, VincentError } from "../../base/errors.ts";
import { isRecord } from "../../base/json.ts";
import { type Data, sameData, toData, withValue } from "../data.ts";
import { parseYaml } from "../parse.ts";
import { perform, restoreLineEnds, withPlainLineEnds } from "./apply.ts";
import { blockEntry, type Fragment } from "./fragment.ts";
import { nested, remove, set } from "./ops.ts";
import { descend, isNull, keysOf, readSource, type Slot, type Source } from "./source.ts";
import { indentOf, isUnwritten, linesOf, nextLine, splice, startOf } from "./spans.ts";

type Keys = readonly string[];

// A key on a line of its own, possibly commented out: `key:`, `# key: value`, `#   key: value`.
const KEY_LINE = /^( *)(# ?)?( *)([a-z_][\w-]*):(?=\s|$)(.*)/;
// One word, or one quoted or bracketed value. Several bare words are prose.
const EXAMPLE_VALUE = /^\s*(".*"|'.*'|\[.*\]|\{.*\}|[^\s#]+)?\s*(#.*)?$/;

/**
 * Sets one key of a valid settings file, in place of its commented example if it has one. Undefined
 * if that would change the meaning of anything else, as it can where anchors are shared.
 */
export function setKey(text: string, keys: Keys, value: Data): string | undefined {
  const before = parseYaml(text);
  if (!before.ok) return undefined;
  const wanted = withValue(toData(before.root), keys, value);
  const source = reread(withPlainLineEnds(text));
  // What looks like an example may be something else, so the result is always read back.
  for (const prepare of [withExamples, (source: Source) => source]) {
    try {
      const edited = assign(prepare(source, keys), keys, value).text;
      const after = parseYaml(edited);
      if (after.ok && sameData(toData(after.root), wanted)) return restoreLineEnds(text, edited);
    } catch (error) {
      if (!(error instanceof VincentError)) throw error;
    }
  }
}

function reread(text: string): Source {
  const source = readSource(text);
  if ("message" in source) throw invalid(source.message);
  return source;
}

function assign(source: Source, keys: Keys, value: Data): Source {
  const fragment: Fragment = { kind: "line", source: inline(value), data: value };
  if (isNull(source.root)) {
    const entry = blockEntry(keys[0]!, nested(keys.slice(1), fragment), 0);
    return reread(source.text.replace(/^\n$/, "") + entry);
  }
  const { slots, node, missing } = descend(source, keys);
  if (missing.length > 0) return perform(source, set(source, keys, fragment));
  if (isMap(node) && !node.flow && isRecord(value) && Object.keys(value).length > 0) {
    // Entry by entry, so that each one that stays keeps its place and its comments.
    for (const [key, item] of Object.entries(value)) source = assign(source, [...keys, key], item);
    for (const key of keysOf(node).filter((key) => !Object.hasOwn(value, key))) {
      source = perform(source, remove(source, [...keys, key]));
    }
    return source;
  }
  const edited = perform(source, set(source, keys, fragment));
  return withComments(edited, keys, commentsIn(source.text, slots.at(-1)!));
}

/** Puts back below a value those of `comments` that went with the old one. */
function withComments(source: Source, keys: Keys, comments: string[]): Source {
  const { text } = source;
  const slot = descend(source, keys).slots.at(-1)!;
  const kept = commentsIn(text, slot);
  const margin = " ".repeat(indentOf(text, slot.parent) + 2);
  const lost = comments.filter((comment) => !kept.includes(comment));
  const at = nextLine(text, startOf(text, slot));
  return reread(splice(text, [at, at], lost.map((comment) => `${margin}${comment}\n`).join("")));
}

function commentsIn(text: string, slot: Slot): string[] {
  const lexemes = [...new Lexer().lex(text.slice(...linesOf(text, slot)))];
  return lexemes.filter((lexeme, i) => lexeme.startsWith("#") && lexemes[i - 1] !== CST.SCALAR);
}

/** On one line, and quoted unless it is a word that YAML would read back as the same string. */
function inline(value: Data): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (isRecord(value)) {
    const entries = Object.entries(value).map(([key, item]) => `${inline(key)}: ${inline(item)}`);
    return `{${entries.join(", ")}}`;
  }
  const isWord = typeof value === "string" && /^[\w/][\w/.+-]*$/.test(value);
  return isWord && parseDocument(value).toJS() === value ? value : JSON.stringify(value);
}

/** `source` with as many of `keys` brought to life as stand in it commented out. */
function withExamples(source: Source, keys: Keys): Source {
  const { text } = source;
  const { slots, node, missing: [key] } = descend(source, keys);
  const isBlock = isMap(node) ? !node.flow : isUnwritten(node);
  if (key === undefined || !isBlock) return source;
  const owner = slots.at(-1);
  const ownerIndent = owner ? indentOf(text, owner.parent) : -1;
  let offset = owner ? nextLine(text, startOf(text, owner)) : 0;
  let level = Infinity;
  for (const line of text.slice(offset).split("\n")) {
    const [, before, hash, after, name, value] = KEY_LINE.exec(line) ?? [];
    if (name !== undefined && (!hash || EXAMPLE_VALUE.test(value!))) {
      const indent = before!.length + after!.length;
      if (indent <= ownerIndent) break;
      level = Math.min(level, indent);
      if (hash && name === key && indent === level) {
        const margin = " ".repeat(isMap(node) ? indentOf(text, node) : indent);
        const revived = splice(text, [offset, offset + indent + hash.length], margin);
        return withExamples(reread(revived), keys);
      }
    }
    offset += line.length + 1;
  }
  return source;
}

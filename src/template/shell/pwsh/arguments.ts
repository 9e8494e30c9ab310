import { type Draft, HOLE, type Stretch } from "../draft.ts";
import { inline, type Place, PLAIN, splitWords } from "../rules.ts";
import { embed, QUOTE, type StringReader } from "./strings.ts";

const WORD_END = /[\s\x85{}();,|&]|`\r?\n/y;
const IN_PATTERN: Place = {
  where: "in a word with * or a leading ~",
  fix: "put the whole word in double quotes",
};

/**
 * Reads a command's argument that starts without a quote, and fills its holes. The whole word
 * becomes a double-quoted string: PowerShell would end the word at a leading quoted part, and
 * would expand a value's wildcards in a word that is quoted only in part.
 */
export function readBareWord(draft: Draft, strings: StringReader, how: "whole" | "split"): Stretch {
  const start = draft.at;
  const bare: number[] = [];
  const quoted: Stretch[] = [];
  let isPattern = draft.peek() === "~";
  do {
    isPattern ||= draft.peek() === "*";
    if (draft.peek() === HOLE) bare.push(draft.at++);
    else if (draft.sees(`\`${HOLE}`)) draft.put(draft.at++, "");
    else if (draft.sees(QUOTE)) quoted.push(strings.string());
    else strings.other();
  } while (!draft.done && !draft.sees(WORD_END));

  const word = draft.since(start);
  const holes = [...bare, ...quoted.flatMap((string) => draft.holes(string))];
  if (holes.length === 0) return word;
  if (isPattern) {
    // Quoting would switch off the author's own wildcard.
    for (const hole of holes) inline(draft, hole, PLAIN, IN_PATTERN);
    return word;
  }

  for (const string of quoted) {
    strings.toDoubleQuoted(string);
    // An empty expansion, where nothing at all would let `$a"b"` become `$ab`.
    for (const at of [string.start, string.end - 1]) {
      if (draft.code[at] !== HOLE) draft.put(at, "$()");
    }
  }
  quoteWord(draft, word, bare, how);
  return word;
}

/** Puts double quotes around the word, and around each further word that its values make. */
function quoteWord(draft: Draft, word: Stretch, bare: readonly number[], how: "whole" | "split") {
  const holes = new Set(bare);
  let open = false;
  const enter = () => open ? "" : (open = true, '"');
  const leave = () => open ? (open = false, '" ') : "";
  for (let at = word.start; at < word.end; at++) {
    if (!holes.has(at)) {
      const dropped = draft.code[at] === "`" && holes.has(at + 1);
      if (!open && !dropped) draft.wrap({ start: at, end: at + 1 }, enter(), "");
      continue;
    }
    const { text, word: whole = how === "whole" ? text : undefined } = draft.value(at);
    const parts = whole === undefined ? splitWords(text) : [whole];
    const code = parts.map((part, index) => {
      const gap = index > 0 ? leave() : "";
      // An empty part starts no word, but in an open one it keeps `$a` apart from what follows.
      return part || open || whole !== undefined ? gap + enter() + embed(draft, at, part) : gap;
    });
    draft.put(at, code.join(""));
  }
  if (open) draft.wrap(word, "", '"');
}

import { type Draft, HOLE, type Stretch } from "./draft.ts";
import { warnOfHazards } from "./hazards.ts";
import { inline, PLAIN } from "./rules.ts";

const METACHARACTER = /[&|<>^%!"()\r\n]/;
const SEPARATOR = /(?<![<>])&|[|()\n]/y;
const WORD = /(?:\^[^\0]|[<>]&|"[^"\n]*"?|[^\s&|()"])+/y;
/** Commands in which further words would change the syntax, and not just add arguments. */
const KEYWORDS = /^@?(if|for)$/i;
const COMMENT = /@?rem\b[^\n]*|::[^\n]*/iy;

/** cmd has no quoting that holds everywhere, so a value with a metacharacter is refused. */
export function rewriteCmd(draft: Draft): void {
  let words: Stretch[] = [];
  while (!draft.done) {
    if (draft.take(SEPARATOR)) {
      warnOfHazards(draft, words);
      words = [];
    } else if (words.length === 0 && draft.sees(COMMENT)) {
      for (const hole of draft.holes(draft.takeStretch(COMMENT))) draft.put(hole, "");
    } else if (draft.sees(WORD)) {
      const word = draft.takeStretch(WORD);
      words.push(word);
      fillWord(draft, word, KEYWORDS.test(draft.text(words[0]!)));
    } else {
      draft.at++;
    }
  }
  warnOfHazards(draft, words);
}

function fillWord(draft: Draft, word: Stretch, inKeyword: boolean): void {
  let quoted = false;
  let inVariable = false;
  const lastPercent = word.start + draft.text(word).lastIndexOf("%");
  for (let at = word.start; at < word.end; at++) {
    const char = draft.code[at];
    if (char === '"') quoted = !quoted;
    else if (char === "%") inVariable = !inVariable && at < lastPercent;
    else if (char === "^" && !quoted && draft.code[at + 1] === HOLE) draft.put(at, "");
    else if (char === "^" && !quoted) at++;
    else if (char === HOLE && inVariable) {
      draft.refuse(at, "a value between % signs would name a variable; move it outside them");
    } else if (char === HOLE) fill(draft, at, quoted, inKeyword);
  }
}

function fill(draft: Draft, hole: number, quoted: boolean, inKeyword: boolean): void {
  const { text, word } = draft.value(hole);
  const value = word ?? text;
  const [metacharacter] = METACHARACTER.exec(value) ?? [];
  if (metacharacter) {
    draft.refuse(
      hole,
      `the value holds ${JSON.stringify(metacharacter)}, a metacharacter that cmd cannot take ` +
        "as data; use shell: pwsh for this step",
    );
  } else if (quoted) {
    draft.put(hole, draft.code[hole + 1] === '"' ? beforeQuote(value) : value);
  } else if (word !== undefined) {
    draft.put(hole, `"${beforeQuote(value)}"`);
  } else if (inKeyword) {
    inline(draft, hole, PLAIN, { where: "in an if or for", fix: "put it in double quotes" });
  } else {
    draft.put(hole, value);
  }
}

/** A program would read a final backslash as escaping the quote that follows it. */
function beforeQuote(value: string): string {
  return value.replace(/(?<!\\)\\+$/, "$&$&");
}

// What counts as a word, for the index, a query and a snippet alike.

const LETTER = String.raw`[\p{L}\p{N}]`;
/** These scripts put no space around a word, so each character is one, and a word is a phrase. */
const UNSPACED = `[${LETTER}&&[${
  ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"]
    .map((script) => String.raw`\p{scx=${script}}`).join("")
}]]`;
const SPACED = `[${LETTER}--${UNSPACED}]`;
const WORD = new RegExp(String.raw`${UNSPACED}\p{M}*|${SPACED}[${SPACED}\p{M}]*`, "gv");

/** Accents, and the invisible marks that only choose how a character is drawn. */
const ORNAMENTS = /[\u0300-\u036f]|\p{Variation_Selector}/gu;
const NOT_ASCII = /\P{ASCII}/u;

export interface Word {
  /** Without case or accents. */
  plain: string;
  start: number;
  end: number;
}

/** Words that must follow one another. */
export interface Phrase {
  words: string[];
  /** The last may be only the start of a word. */
  isOpen: boolean;
}

/** `text` must be in NFC. */
export function* wordsIn(text: string): Generator<Word> {
  for (const { 0: word, index: start } of text.matchAll(WORD)) {
    yield { plain: plainOf(word), start, end: start + word.length };
  }
}

/** For FTS5's `ascii` tokenizer, which splits ASCII as we do and leaves all else as it is. */
export function splitIntoWords(text: string): string {
  return NOT_ASCII.test(text) ? plainWords(text).join(" ") : text;
}

/** What is typed without a space, such as `src/x.ts`, is one phrase. No sign means anything. */
export function phrasesOf(query: string): Phrase[] {
  return [...new Set(query.split(/\s+/))].map(plainWords).filter((words) => words.length > 0)
    // One letter is the start of too many words.
    .map((words) => ({ words, isOpen: [...words.at(-1)!].length > 1 }));
}

function plainWords(text: string): string[] {
  return text.normalize().match(WORD)?.map(plainOf) ?? [];
}

function plainOf(word: string): string {
  if (!NOT_ASCII.test(word)) return word.toLowerCase();
  // By way of upper case, ß and ss are alike. A sigma's form depends on where the word ends.
  return word.normalize("NFKD").toUpperCase().toLowerCase().replaceAll("ς", "σ")
    .replace(ORNAMENTS, "").normalize();
}

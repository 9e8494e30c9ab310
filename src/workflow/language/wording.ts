import { nearest } from "../../base/suggest.ts";

const LONGEST_QUOTE = 80;

/** `text` in quotes, on one line, cut short if it is long. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
}

/** `a, b or c`. */
export function series(words: readonly string[], last: "and" | "or"): string {
  return words.length < 2
    ? words.join("")
    : `${words.slice(0, -1).join(", ")} ${last} ${words.at(-1)}`;
}

/** The end of a message about `word`: the likeliest of `candidates`, or else `fallback`. */
export function suggestion(word: string, candidates: readonly string[], fallback = ""): string {
  const recased = candidates.find((candidate) => candidate.toLowerCase() === word.toLowerCase());
  if (recased) return `; letter case matters: did you mean "${recased}"?`;
  // One letter is near to every other, and comparing very long words takes too long.
  const comparable = word.length > 1 && word.length <= LONGEST_QUOTE;
  const near = comparable &&
    (nearest(word, candidates) ??
      candidates.find((candidate) => candidate.startsWith(word) || candidate.endsWith(`_${word}`)));
  return near ? `; did you mean "${near}"?` : fallback && `; ${fallback}`;
}

/** Why `word` is not among `choices`, if it is not. */
export function choiceFault(word: string, choices: readonly string[]): string | undefined {
  if (choices.includes(word)) return undefined;
  return `${quoted(word)} is not one of ${series(choices, "or")}${suggestion(word, choices)}`;
}

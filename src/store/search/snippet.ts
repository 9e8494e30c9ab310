import type { SnippetPart } from "../../contract/search.ts";
import { type Phrase, type Word, wordsIn } from "./words.ts";

const [BEFORE, LENGTH] = [30, 160];

type Span = Pick<Word, "start" | "end">;

/** One line from around the first match, or else from the start, with the matches marked. */
export function snippetOf(source: string, phrases: Phrase[]): SnippetPart[] {
  const text = source.normalize();
  const spans: Span[] = [];
  for (const span of matchesIn(text, phrases)) {
    if (span.end > (spans[0]?.end ?? Infinity) + LENGTH) break;
    spans.push(span);
  }
  spans.sort((a, b) => a.start - b.start);
  const { start, end } = windowAround(text, spans[0]?.start ?? 0);
  const parts: SnippetPart[] = [];
  let at = start;
  const take = (until: number, match: boolean) => {
    const to = Math.min(until, end);
    if (to > at) parts.push({ text: text.slice(at, to).replace(/\s+/g, " "), match });
    at = Math.max(at, to);
  };
  for (const span of spans) {
    take(span.start, false);
    take(span.end, true);
  }
  take(end, false);
  const ellipsis = (isCut: boolean) => isCut ? [{ text: "…", match: false }] : [];
  return [...ellipsis(start > 0), ...parts, ...ellipsis(end < text.trimEnd().length)];
}

function* matchesIn(text: string, phrases: Phrase[]): Generator<Span> {
  const longest = Math.max(0, ...phrases.map(({ words }) => words.length));
  if (longest === 0) return;
  const recent: Word[] = [];
  for (const word of wordsIn(text)) {
    if (recent.push(word) > longest) recent.shift();
    for (const phrase of phrases) {
      if (!endsIn(recent, phrase)) continue;
      yield { start: recent.at(-phrase.words.length)!.start, end: word.end };
    }
  }
}

function endsIn(recent: Word[], { words, isOpen }: Phrase): boolean {
  return words.every((word, at) => {
    const found = recent.at(at - words.length)?.plain;
    return isOpen && at === words.length - 1 ? found?.startsWith(word) : found === word;
  });
}

/** It starts after a space if one is near, and cuts no surrogate pair. */
function windowAround(text: string, first: number): Span {
  const whole = (at: number) => /[\udc00-\udfff]/.test(text[at] ?? "") ? at + 1 : at;
  const earliest = Math.max(0, first - BEFORE);
  const start = earliest && whole(earliest + text.slice(earliest, first).search(/\s/) + 1);
  return { start, end: whole(Math.min(start + LENGTH, text.trimEnd().length)) };
}

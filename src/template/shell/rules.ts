import { type Draft, HOLE, type Stretch } from "./draft.ts";

/** What a value must be like in order to be written into the code as it is. */
export interface Harmless {
  pattern: RegExp;
  description: string;
}

export const PLAIN: Harmless = {
  pattern: /^[\w./:@+-]*$/,
  description: "made of letters, digits and _ . / : @ + -",
};
export const NAME: Harmless = { pattern: /^\w+$/, description: "made of letters, digits and _" };
/** Arithmetic takes no name, since bash would evaluate that variable's text, commands and all. */
export const INTEGER: Harmless = { pattern: /^-?\d+$/, description: "a whole number" };

/** A place where no quoting can be trusted, and how an author gets a value out of it. */
export interface Place {
  where: string;
  fix: string;
}

/** Writes a value into the code if it is harmless, and refuses it otherwise. */
export function inline(draft: Draft, hole: number, rule: Harmless, { where, fix }: Place): void {
  const { text, word = text } = draft.value(hole);
  if (rule.pattern.test(word)) draft.put(hole, word);
  else draft.refuse(hole, `a value ${where} must be ${rule.description}; ${fix}`);
}

/** A value's words. An empty first or last one stands for white space at that end. */
export function splitWords(text: string): string[] {
  return text.split(/[ \t\n\v\f\r]+/);
}

/** Refuses the first value in `body` that makes, or helps to make, a line that `closes` it. */
export function refuseClosingLine(
  draft: Draft,
  body: Stretch,
  delimiter: string,
  closes = (line: string) => line === delimiter,
): void {
  let start = body.start;
  for (const line of draft.text(body).split("\n")) {
    const holes = draft.holes({ start, end: start + line.length });
    const filled = line.replaceAll(HOLE, (_, at: number) => draft.value(start + at).text);
    if (holes.length > 0 && filled.split("\n").some(closes)) {
      const culprit = holes.find((hole) => draft.value(hole).text.includes(delimiter));
      return draft.refuse(
        culprit ?? holes[0]!,
        `the value makes a line equal to the here-document's delimiter, ${delimiter}; ` +
          "choose another delimiter, or pass the value in double quotes",
      );
    }
    start += line.length + 1;
  }
}

import { type Draft, HOLE, type Stretch } from "../draft.ts";
import { type Harmless, inline, INTEGER, NAME, type Place, PLAIN } from "../rules.ts";
import type { Prelude } from "./prelude.ts";

export interface Word extends Stretch {
  /** The holes that no quotes enclose. They are left for the caller, who knows the word's role. */
  bare: number[];
}

const BY_VARIABLE = 'assign it first, as in value="{{…}}", and use $value here';
const BACKTICKS: Place = { where: "in backticks", fix: "write $(…) instead" };
const BRACES: Place = { where: "in ${…}", fix: BY_VARIABLE };
const ESCAPED_STRING: Place = { where: "in $'…'", fix: 'close it and put the value in "…"' };
export const ARITHMETIC: Place = { where: "in arithmetic", fix: 'compare text with [ "…" = … ]' };

const WORD_END = /[ \t\n;&|()]|[<>](?!\()/y;
const BACKTICK_BODY = /[^`\\]*(?:\\[^][^`\\]*)*/y;
const ESCAPED_BODY = /[^'\\]*(?:\\[^][^'\\]*)*/y;
/** A parameter and an operator whose operand is text, rather than an offset or a subscript. */
const TEXT_OPERATOR = /(?:\w[\w\0]*|[@*])(?::?[-=+?]|[#%/^,])/y;

/** Reads words, with their quotes and expansions, and fills the holes inside those. */
export class WordReader {
  constructor(
    private readonly draft: Draft,
    private readonly prelude: Prelude,
    /** Reads commands up to and including the `)` that closes them. */
    private readonly readSubstitution: () => void,
  ) {}

  word(): Word {
    const { draft } = this;
    const start = draft.at;
    const bare: number[] = [];
    while (!draft.done && !draft.sees(WORD_END)) {
      if (draft.peek() === HOLE) bare.push(draft.at++);
      else if (draft.sees(`\\${HOLE}`)) draft.put(draft.at++, "");
      else if (draft.take(/[<>]\(/y)) draft.nested(this.readSubstitution);
      else if (draft.take("$'")) this.#opaque(ESCAPED_BODY, ESCAPED_STRING);
      else if (draft.take("'")) this.#singleQuoted();
      else if (draft.take('"')) this.expanding('"');
      else this.#other(false);
    }
    return { ...draft.since(start), bare };
  }

  /** Reads double-quoted text up to `closer`, or the rest of a here-document. */
  expanding(closer?: string): void {
    const { draft } = this;
    while (!draft.done && !(closer && draft.take(closer))) {
      if (draft.peek() === HOLE) draft.put(draft.at, this.#reference(draft.at++));
      else if (draft.sees(`\\${HOLE}`)) draft.put(draft.at++, "\\\\");
      else this.#other(true);
    }
  }

  /** Reads on from `depth` open brackets until they are closed. */
  arithmetic(open: string, close: string, depth: number): void {
    const { draft } = this;
    draft.nested(() => {
      while (!draft.done && depth > 0) {
        if (draft.take(open)) depth++;
        else if (draft.take(close)) depth--;
        else if (draft.sees("${")) this.#braces(true, INTEGER);
        else this.#restricted(true, INTEGER, ARITHMETIC);
      }
    });
  }

  #singleQuoted(): void {
    const { draft } = this;
    for (const hole of draft.holes(draft.takeStretch(/[^']*'?/y))) {
      draft.put(hole, `'"${this.#reference(hole)}"'`);
    }
  }

  /** Reads one escape, expansion or plain character. */
  #other(quoted: boolean): void {
    const { draft } = this;
    if (draft.sees(`$${HOLE}`)) draft.put(draft.at++, "\\$");
    else if (draft.take("$((")) this.arithmetic("(", ")", 2);
    else if (draft.take("$[")) this.arithmetic("[", "]", 1);
    else if (draft.take("$(")) draft.nested(this.readSubstitution);
    else if (draft.sees("${")) this.#braces(quoted);
    else if (draft.take("`")) this.#opaque(BACKTICK_BODY, BACKTICKS);
    else if (!draft.take(/\\[^\0]|\$\$/y)) draft.at++;
  }

  #braces(quoted: boolean, imposed?: Harmless): void {
    const { draft } = this;
    draft.take("${");
    const takesText = draft.sees(TEXT_OPERATOR);
    for (const hole of draft.holes(draft.takeStretch(/\w[\w\0]*/y))) {
      inline(draft, hole, imposed ?? NAME, BRACES);
    }
    const rule = imposed ?? (takesText ? PLAIN : INTEGER);
    let quote = "";
    draft.nested(() => {
      while (!draft.done && (quote || !draft.take("}"))) {
        const char = draft.peek();
        if (char === quote || (!quote && (char === '"' || (char === "'" && !quoted)))) {
          quote = quote ? "" : char;
          draft.at++;
        } else if (quote === "'" && char !== HOLE) draft.at++;
        else this.#restricted(quoted || quote !== "", rule, BRACES);
      }
    });
  }

  /** Like `#other`, in a place where only a harmless value may stand. */
  #restricted(quoted: boolean, rule: Harmless, place: Place): void {
    const { draft } = this;
    if (draft.peek() === HOLE) this.#inline(draft.at++, rule, place);
    else this.#other(quoted);
  }

  /** Reads a construct whose inside shells disagree about, and its closing character. */
  #opaque(body: RegExp, place: Place): void {
    const { draft } = this;
    const stretch = draft.takeStretch(body);
    draft.take(/[^]/y);
    const mayCompute = place === BACKTICKS && /\(\(|\[\[|\$[[{]|\w\[/.test(draft.text(stretch));
    for (const hole of draft.holes(stretch)) {
      this.#inline(hole, mayCompute ? INTEGER : PLAIN, place);
    }
  }

  #inline(hole: number, rule: Harmless, place: Place): void {
    const { draft } = this;
    let before = hole - 1;
    while (/\w/.test(draft.code[before] ?? "")) before--;
    if (draft.code[before] === "$" || draft.code[hole - 1] === "\\") {
      const fault = `a value ${place.where} would join the $ or backslash before it`;
      draft.refuse(hole, `${fault}; ${place.fix}`);
    } else {
      inline(draft, hole, rule, place);
    }
  }

  #reference(hole: number): string {
    return this.prelude.reference(this.draft.value(hole).text);
  }
}

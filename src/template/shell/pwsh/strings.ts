import { escapeUri } from "../../format/escape.ts";
import { type Draft, HOLE, type Stretch } from "../draft.ts";
import { inline, NAME, PLAIN, refuseClosingLine } from "../rules.ts";

// PowerShell takes typographic quotes for plain ones.
const SINGLE = "['\u2018-\u201b]";
const DOUBLE = '["\u201c-\u201e]';

export const QUOTE = new RegExp(`${SINGLE}|${DOUBLE}`, "y");
export const HERE_STRING = new RegExp(`@(?:${SINGLE}|${DOUBLE})[ \\t]*\\r?\\n`, "y");
const SINGLE_QUOTE = new RegExp(SINGLE, "y");
const DOUBLE_QUOTE = new RegExp(DOUBLE, "y");
const TWO_SINGLES = new RegExp(`${SINGLE}{2}`, "y");
const TWO_DOUBLES = new RegExp(`${DOUBLE}{2}`, "y");
const SINGLE_HERE_END = new RegExp(`(?<=[\\r\\n])${SINGLE}@`, "y");
const DOUBLE_HERE_END = new RegExp(`(?<=[\\r\\n])${DOUBLE}@`, "y");
const EXPANDS = new RegExp(`[$\`]|${DOUBLE}`);

/**
 * Code that gives `value` inside a double-quoted string. It holds none of the value's own
 * punctuation, so it could not be broken out of even where PowerShell reads the script differently
 * than we do; nor does it depend on the script's encoding, or on a variable being in scope.
 */
export function embed(draft: Draft, hole: number, value: string): string {
  if (value === "--%") {
    const fault = "PowerShell takes the value --% for its stop-parsing token, even in quotes";
    draft.refuse(hole, `${fault}; change the value`);
  }
  if (PLAIN.pattern.test(value)) return `$('${value}')`;
  return `$([uri]::UnescapeDataString('${escapeUri(value)}'))`;
}

/** Reads strings and fills the holes in them. */
export class StringReader {
  constructor(
    private readonly draft: Draft,
    /** Reads statements up to and including the `)` that closes them. */
    private readonly readSubexpression: () => void,
  ) {}

  /** Reads the string at the cursor. One in single quotes that holds a value gets double quotes. */
  string(): Stretch {
    const { draft } = this;
    const start = draft.at;
    if (draft.take(DOUBLE_QUOTE)) {
      while (!draft.done) {
        if (draft.take(TWO_DOUBLES)) continue;
        if (draft.take(DOUBLE_QUOTE)) break;
        this.#expandingPart();
      }
      return draft.since(start);
    }
    draft.at++;
    while (!draft.done) {
      if (draft.take(TWO_SINGLES)) continue;
      if (draft.take(SINGLE_QUOTE)) break;
      draft.at++;
    }
    const string = draft.since(start);
    if (draft.holes(string).length > 0) this.toDoubleQuoted(string);
    return string;
  }

  hereString(): void {
    const { draft } = this;
    const opener = draft.at + 1;
    const expands = EXPANDS.test(draft.peek(1));
    const closer = expands ? DOUBLE_HERE_END : SINGLE_HERE_END;
    draft.take(HERE_STRING);
    const start = draft.at;
    while (!draft.done && !draft.sees(closer)) draft.at++;
    const body = draft.since(start);
    const closed = draft.take(closer);
    if (draft.holes(body).length === 0) return;

    refuseClosingLine(draft, body, expands ? '"@' : "'@");
    draft.within(body, () => {
      while (!draft.done) expands ? this.#expandingPart() : this.#literalPart();
    });
    draft.put(opener, '"');
    if (closed) draft.put(body.end, '"');
  }

  /** Rewrites a string in single quotes as one in double quotes. Leaves any other as it is. */
  toDoubleQuoted({ start, end }: Stretch): void {
    const { draft } = this;
    draft.within({ start, end }, () => {
      if (!draft.take(SINGLE_QUOTE)) return;
      draft.put(start, '"');
      while (!draft.done) {
        if (draft.sees(TWO_SINGLES).length === 2) draft.put(draft.at++, "");
        else if (draft.sees(SINGLE_QUOTE)) return draft.put(draft.at, '"');
        this.#literalPart();
      }
    });
  }

  /** Reads one escape, expansion or plain character, in a string or in a bare word. */
  other(): void {
    const { draft } = this;
    if (draft.sees(`$${HOLE}`)) draft.put(draft.at++, "`$");
    else if (draft.take("$(")) draft.nested(this.readSubexpression);
    else if (draft.sees("${")) this.bracedVariable();
    else if (!draft.take(/`[^\0]|\$\$/y)) draft.at++;
  }

  bracedVariable(): void {
    const { draft } = this;
    for (const hole of draft.holes(draft.takeStretch(/\$\{[^}`]*(?:`[^][^}`]*)*\}?/y))) {
      inline(draft, hole, NAME, { where: "in ${…}", fix: "use Get-Variable or Get-Item" });
    }
  }

  #expandingPart(): void {
    const { draft } = this;
    if (draft.peek() === HOLE) this.#fill();
    else if (draft.sees(`\`${HOLE}`)) draft.put(draft.at++, "``");
    else this.other();
  }

  #literalPart(): void {
    const { draft } = this;
    const char = draft.peek();
    if (char === HOLE) return this.#fill();
    // A backtick would be shorter, but is lost on a quote in a string within a string.
    if (EXPANDS.test(char)) draft.put(draft.at, `$([char]${char.charCodeAt(0)})`);
    draft.at++;
  }

  #fill(): void {
    const hole = this.draft.at++;
    this.draft.put(hole, embed(this.draft, hole, this.draft.value(hole).text));
  }
}

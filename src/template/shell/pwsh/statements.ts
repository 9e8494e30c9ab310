import { type Draft, HOLE, type Stretch } from "../draft.ts";
import { warnOfHazards } from "../hazards.ts";
import { inline, NAME, type Place, PLAIN } from "../rules.ts";
import { readBareWord } from "./arguments.ts";
import { embed, HERE_STRING, QUOTE, StringReader } from "./strings.ts";

/** Fills the holes of a PowerShell script. */
export function rewritePwsh(draft: Draft): void {
  const strings: StringReader = new StringReader(
    draft,
    () => new StatementReader(draft, strings, "statement").read(")"),
  );
  new StatementReader(draft, strings, "statement").read();
}

/**
 * How the next token is read. A `statement` or an `operand` (after `=`, `(` or a keyword) has yet
 * to show whether it is a command or an expression; a value is a command only in the first.
 */
type Mode = "statement" | "operand" | "expression" | "arguments";

const BLANK = /[^\S\r\n]+|\x85|`\r?\n/y;
const COMMENT = /<#[^]*?(?:#>|$)|#[^\r\n]*/y;
const SEPARATOR = /[\r\n;]|&&|\|\|?/y;
const OPENER = /[$@]?\(|@?\{/y;
const KEYWORD =
  /(?:if|elseif|else|while|until|do|for|foreach|switch|try|catch|finally|return|throw|exit)(?=[\s({]|$)/iy;
const EXPRESSION_START = /[$@([{,!+'"\u2018-\u201e\u2013-\u2015-]|\.?\d[\d.]*(?![\w\0])/y;
const CALL_OPERATOR = /&|\.(?=\s)/y;
const REDIRECTION = /[\d*]?>>?(?:&\d)?/y;
const PARAMETER_WITH_COLON = /-[A-Za-z]\w*:/y;
const VARIABLE_WITH_MEMBER = /\$[\w:]+(?=\[|\.[A-Za-z_])/y;
const STOP_PARSING = /--%(?=\s)[^\r\n|]*/y;
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?$/;

const VERBATIM: Place = { where: "after --%", fix: "drop the --% and use double quotes" };
const IN_NAME: Place = { where: "that is joined to a name", fix: "put it all in double quotes" };

/** Reads statements, following just enough grammar to tell arguments from expressions. */
class StatementReader {
  #mode: Mode;
  /** The current command from its name on. */
  #command: Stretch[] = [];
  /** Whether the next argument is a redirection's file or the value of a `-Name:`. */
  #single = false;

  constructor(
    private readonly draft: Draft,
    private readonly strings: StringReader,
    private readonly initial: Mode,
  ) {
    this.#mode = initial;
  }

  read(closer?: string): void {
    const { draft } = this;
    while (!draft.done && !(closer && draft.take(closer))) {
      if (draft.take(BLANK)) continue;
      if (draft.sees(COMMENT)) this.#comment();
      else if (draft.sees(SEPARATOR)) this.#separator();
      else if (this.#mode === "arguments") this.#argument();
      else if (this.#mode === "expression") this.#expression();
      else this.#begin();
    }
    warnOfHazards(draft, this.#command);
  }

  #comment(): void {
    const { draft } = this;
    // A space, where nothing would let the `#` and `>` around a value end the comment.
    for (const hole of draft.holes(draft.takeStretch(COMMENT))) draft.put(hole, " ");
  }

  #separator(): void {
    const { draft } = this;
    const continues = /[\r\n]/.test(draft.peek()) && this.#lineGoesOn();
    const isPipe = draft.take(SEPARATOR).includes("|");
    if (continues) return;
    warnOfHazards(draft, this.#command);
    this.#command = [];
    this.#mode = isPipe ? "statement" : this.initial;
  }

  /** Whether the line ends in an operator or a comma, so that the next is no new statement. */
  #lineGoesOn(): boolean {
    const { draft } = this;
    const tail = draft.code.slice(Math.max(0, draft.at - 80), draft.at).trimEnd();
    if (this.#mode === "expression") return /(,|[^+]\+|\s[-*/%?:]|\s-[a-z]+)$/i.test(tail);
    return tail.endsWith(this.#mode === "arguments" ? "," : "=");
  }

  /** Decides from its first token whether a statement is a command or an expression. */
  #begin(): void {
    const { draft } = this;
    if (draft.take(KEYWORD)) {
      this.#mode = "operand";
    } else if (draft.peek() === HOLE) {
      this.#leadingValue();
    } else if (draft.take(CALL_OPERATOR)) {
      this.#mode = "arguments";
    } else {
      this.#mode = draft.sees(EXPRESSION_START) ? "expression" : "arguments";
      if (this.#mode === "arguments") this.#commandName();
    }
  }

  #leadingValue(): void {
    const { draft } = this;
    const { text, word } = draft.value(draft.at);
    const isNumber = NUMBER.test(text) && !draft.sees(/\0(?:\\|[/.-][A-Za-z_])/y);
    if (this.#mode === "statement" && word === undefined && !isNumber) {
      this.#mode = "arguments";
      return this.#commandName();
    }
    this.#mode = "expression";
    if (!isNumber && draft.sees(/\0[\w/\\.-]/y)) readBareWord(draft, this.strings, "whole");
  }

  #commandName(): void {
    const { draft } = this;
    const name = readBareWord(draft, this.strings, "split");
    this.#command.push(name);
    // The name is now a string, which PowerShell would print instead of running.
    if (draft.holes(name).length > 0) draft.wrap(name, "& ", "");
  }

  #argument(): void {
    const { draft } = this;
    const start = draft.at;
    if (draft.take(/[,&)}]/y)) return;
    const redirection = draft.take(REDIRECTION);
    if (redirection || draft.take(PARAMETER_WITH_COLON)) {
      this.#single = !redirection.includes("&");
      return;
    }
    if (draft.sees(STOP_PARSING)) {
      for (const hole of draft.holes(draft.takeStretch(STOP_PARSING))) {
        inline(draft, hole, PLAIN, VERBATIM);
      }
    } else if (this.#enclosed() || draft.take(VARIABLE_WITH_MEMBER)) {
      this.#members();
    } else {
      readBareWord(draft, this.strings, this.#single ? "whole" : "split");
    }
    this.#single = false;
    this.#command.push(draft.since(start));
  }

  /** Reads the `.Name`, `.Method(…)` and `[…]` that follow an argument. */
  #members(): void {
    const { draft } = this;
    while (true) {
      if (draft.take("[")) this.#nested("expression", "]");
      else if (draft.take(/\.[A-Za-z_]\w*\(/y)) this.#nested("operand", ")");
      else if (!draft.take(/\.[A-Za-z_]\w*/y)) return;
    }
  }

  #expression(): void {
    const { draft } = this;
    const isBlock = draft.sees("{");
    if (this.#enclosed()) {
      // Another statement may follow a block on the same line, as `else` does.
      if (isBlock) this.#mode = this.initial;
    } else if (draft.peek() === HOLE) this.#operand(draft.at++);
    else if (draft.sees("${")) this.strings.bracedVariable();
    else if (draft.take(/=|in(?=\s)/iy)) this.#mode = "operand";
    else if (draft.sees(REDIRECTION)) this.#mode = "arguments";
    else if (!draft.take(/[$-]?\w+|`[^\0]/y)) draft.at++;
  }

  /** A value in an expression is one string, or a number if that is all it is. */
  #operand(hole: number): void {
    const { draft } = this;
    const { text, word } = draft.value(hole);
    const before = draft.code.slice(Math.max(0, hole - 5), hole);
    if (/([\w$@`\0]|env:)$/i.test(before)) inline(draft, hole, NAME, IN_NAME);
    else if (word === undefined && NUMBER.test(text)) draft.put(hole, text);
    else draft.put(hole, `"${embed(draft, hole, word ?? text)}"`);
  }

  /** Reads a string or a bracketed group, if one is at the cursor. */
  #enclosed(): boolean {
    const { draft } = this;
    const start = draft.at;
    if (draft.sees(HERE_STRING)) this.strings.hereString();
    else if (draft.sees(QUOTE)) this.strings.string();
    else {
      const opener = draft.take(OPENER);
      if (opener === "@{") this.#nested("expression", "}");
      else if (opener === "{") this.#nested("statement", "}");
      else if (opener) this.#nested(opener === "$(" ? "statement" : "operand", ")");
    }
    return draft.at > start;
  }

  #nested(mode: Mode, closer: string): void {
    this.draft.nested(() => new StatementReader(this.draft, this.strings, mode).read(closer));
  }
}

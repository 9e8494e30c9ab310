import { type Draft, HOLE } from "../draft.ts";
import { warnOfHazards } from "../hazards.ts";
import { inline, INTEGER, type Place, PLAIN } from "../rules.ts";
import { type HereDocument, readHereDocument } from "./here-document.ts";
import { ListTracker } from "./lists.ts";
import { Prelude } from "./prelude.ts";
import { ARITHMETIC, type Word, WordReader } from "./words.ts";

/** Fills the holes of a POSIX shell script, allowing for bash, which is `sh` on many systems. */
export function rewriteSh(draft: Draft): void {
  const prelude = new Prelude();
  readScript(draft, prelude);
  draft.wrap(draft.since(0), prelude.code(), "");
}

/** Where the lists end whose failure `set -e` would pass over, outside substitutions. */
export function uncheckedListEnds(draft: Draft): readonly number[] {
  return readScript(draft, new Prelude()).lists.ends;
}

function readScript(draft: Draft, prelude: Prelude): CommandReader {
  const words: WordReader = new WordReader(
    draft,
    prelude,
    () => new CommandReader(draft, words, prelude).read(true),
  );
  const reader = new CommandReader(draft, words, prelude);
  reader.read(false);
  return reader;
}

/** What the next word is: part of a command, of a `case`, or of an array's `(…)`. */
type Expecting = "command" | "subject" | "in" | "pattern" | "alternative" | "element";

const BLANK = /[ \t]+|\\\n/y;
const REDIRECTION = /\d*(?:<<<|<<-?|[<>]&|>>|>\||<>|[<>](?!\())/y;
const ASSIGNMENT = /^[A-Za-z_]\w*(\[.*\])?\+?=/s;
/** Reserved words that a command may follow at once. */
const LEADS_TO_COMMAND = /^(if|then|elif|else|fi|while|until|do|done|esac|time|[!{}])$/;
/** Commands that run the rest of their words. */
const RUNNERS = /^(exec|command|builtin|env|sudo|nohup)$/;
/** Commands whose `NAME=…` arguments are assignments. */
const ASSIGNERS = /^(export|readonly|local|declare|typeset|env|sudo)$/;
const EVALUATING_TEST = /^-(eq|ne|lt|le|gt|ge|v)$/;

const TEST: Place = { where: "in [[ … ]]", fix: "put it in double quotes" };
const DESCRIPTOR: Place = { where: "after >& or <&", fix: 'to name a file, write >"…" 2>&1' };

/** Reads a list of commands, following just enough grammar to know the role of each word. */
class CommandReader {
  readonly lists = new ListTracker();
  #expecting: Expecting = "command";
  #parentheses = 0;
  /** The current command from its name on. */
  #command: Word[] = [];
  #assigning = false;
  /** The words since an open `[[`. */
  #test?: Word[];
  #hereDocuments: HereDocument[] = [];

  constructor(
    private readonly draft: Draft,
    private readonly words: WordReader,
    private readonly prelude: Prelude,
  ) {}

  read(inSubstitution: boolean): void {
    const { draft } = this;
    while (!draft.done) {
      if (draft.take(BLANK)) continue;
      if (draft.sees("#")) this.#comment();
      else if (draft.take("\n")) this.#newline();
      else if (draft.sees(REDIRECTION)) this.#redirection();
      else if (draft.sees(/[;&|]/y)) this.#separator();
      else if (draft.take("(")) this.#open();
      else if (!draft.take(")")) this.#word(this.words.word());
      else if (!this.#close() && inSubstitution) break;
    }
    this.#endCommand();
  }

  get #inPattern(): boolean {
    return this.#expecting === "pattern" || this.#expecting === "alternative";
  }

  /** In a pattern or in `[[ … ]]`, operators and line breaks join no commands. */
  get #lists(): ListTracker | undefined {
    return this.#inPattern || this.#test ? undefined : this.lists;
  }

  #comment(): void {
    const { draft } = this;
    this.#lists?.end(draft.at);
    for (const hole of draft.holes(draft.takeStretch(/[^\n]*/y))) draft.put(hole, "");
  }

  #newline(): void {
    this.#lists?.end(this.draft.at - 1);
    this.#endCommand();
    for (const document of this.#hereDocuments.splice(0)) {
      readHereDocument(this.draft, document, this.words, this.prelude);
    }
  }

  #separator(): void {
    this.#endCommand();
    const { at } = this.draft;
    const operator = this.draft.take(/;;&?|;&|&&|\|\||[;&|]/y);
    this.#lists?.operator(operator, at);
    if (/^;./.test(operator)) this.#expecting = "pattern";
  }

  #open(): void {
    const { draft } = this;
    if (this.#inPattern) return;
    const opensArray = draft.code[draft.at - 2] === "=";
    this.#endCommand();
    if (draft.take("(")) {
      this.#lists?.word("test", false);
      return this.words.arithmetic("(", ")", 2);
    }
    this.#lists?.enter();
    if (opensArray && !this.#test) this.#expecting = "element";
    this.#parentheses++;
  }

  /** Whether a `)` closes something that was opened in this list. */
  #close(): boolean {
    const endsPattern = this.#inPattern;
    this.#endCommand();
    this.#expecting = "command";
    if (endsPattern) return true;
    if (this.#parentheses === 0) return false;
    this.#parentheses--;
    this.#lists?.leave();
    return true;
  }

  #redirection(): void {
    const { draft } = this;
    const operator = draft.take(REDIRECTION).replace(/^\d+/, "");
    while (draft.take(BLANK));
    const word = this.words.word();
    if (operator === "<<" || operator === "<<-") {
      this.#hereDocuments.push({ word, stripsTabs: operator === "<<-" });
      for (const hole of draft.holes(word)) {
        draft.refuse(hole, "a value cannot be a here-document's delimiter; use a fixed word");
      }
    } else if (operator.endsWith("&")) {
      // bash expands this word twice when it is not a number.
      for (const hole of draft.holes(word)) inline(draft, hole, PLAIN, DESCRIPTOR);
    } else {
      this.#fill(word, "whole");
    }
  }

  #word(word: Word): void {
    const text = this.draft.text(word);
    if (this.#expecting === "command") {
      this.#commandWord(word, text);
    } else if (this.#expecting === "element") {
      this.#fill(word, text.startsWith("[") ? "whole" : "split");
      if (text.startsWith("[")) this.#guardSubscript(word, text);
    } else {
      this.#fill(word, "whole");
      this.#expecting = afterCaseWord(this.#expecting, text);
      if (text === "esac") this.#lists?.leave();
    }
    if (this.#test) this.#testWord(this.#test, word, text);
  }

  #commandWord(word: Word, text: string): void {
    const command = this.#command;
    if (text === "{" && command[0] && this.draft.text(command[0]) === "function") {
      command.length = 0;
    }
    const first = command.length === 0;
    this.#lists?.word(text, first);
    // Were an assignment split, its second word would be run, or would set another variable.
    const assigns = (first && ASSIGNMENT.test(text)) || (this.#assigning && text.includes("="));
    this.#fill(word, assigns ? "whole" : "split");
    if (assigns && /^\w+\[/.test(text)) this.#guardSubscript(word, text);

    if (!first) command.push(word);
    else if (text === "case") this.#expecting = "subject";
    else if (!assigns && !LEADS_TO_COMMAND.test(text) && !RUNNERS.test(text)) command.push(word);
    if (first && ASSIGNERS.test(text)) this.#assigning = true;
    if (first && text === "[[") this.#test = [];
  }

  /** bash evaluates an array's subscript as arithmetic, however it is quoted. */
  #guardSubscript({ start }: Word, text: string): void {
    const end = start + text.search(/\]\+?=/);
    for (const hole of this.draft.holes({ start, end })) {
      inline(this.draft, hole, INTEGER, { ...ARITHMETIC, where: "in an array's subscript" });
    }
  }

  #testWord(test: Word[], word: Word, text: string): void {
    const { draft } = this;
    for (const hole of word.bare) inline(draft, hole, PLAIN, TEST);
    // To dash `[[` is a missing command, and what follows a `||` is another: it would run the value.
    if (this.#command[0] === word && text.includes(HOLE)) this.prelude.needsDoubleBrackets = true;
    // bash evaluates both sides of a numeric test as arithmetic, however they are quoted.
    const previous = test.at(-1);
    const evaluated = EVALUATING_TEST.test(text)
      ? previous
      : previous && EVALUATING_TEST.test(draft.text(previous)) && word;
    for (const hole of evaluated ? draft.holes(evaluated) : []) {
      inline(draft, hole, INTEGER, { where: "in a numeric [[ … ]]", fix: 'write [ "…" -eq … ]' });
    }
    test.push(word);
    if (text === "]]") this.#test = undefined;
  }

  #fill({ bare }: Word, how: "whole" | "split"): void {
    const { draft, prelude } = this;
    for (const hole of bare) {
      const { text, word } = draft.value(hole);
      const splits = how === "split" && word === undefined;
      draft.put(hole, splits ? prelude.words(text) : prelude.word(word ?? text));
    }
  }

  #endCommand(): void {
    warnOfHazards(this.draft, this.#command);
    this.#command = [];
    this.#assigning = false;
  }
}

function afterCaseWord(expecting: Expecting, text: string): Expecting {
  if (expecting === "subject") return "in";
  if (expecting === "in") return "pattern";
  return expecting === "pattern" && text === "esac" ? "command" : "alternative";
}

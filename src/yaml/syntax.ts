import {
  Composer,
  CST,
  type Document,
  type ErrorCode,
  Lexer,
  LineCounter,
  Parser,
  type YAMLError,
} from "yaml";
import {
  MAX_DEPTH,
  MAX_LINES,
  MAX_NODES,
  TOO_DEEP,
  TOO_MANY_LINES,
  TOO_MANY_NODES,
} from "./limits.ts";
import { slipAmong, slipInPlainText, TAB_INDENT } from "./slips.ts";
import type { YamlFault } from "./tree.ts";

type Syntax =
  | { ok: true; document: Document.Parsed; lineAt(offset: number): number }
  | { ok: false; faults: YamlFault[] };

/** No node takes this many tokens, even with an anchor, a tag and punctuation. */
const TOKENS_PER_NODE = 8;
/** The parser's stack also holds the document and the scalar being read. */
const STACK_OVERHEAD = 2;

const QUOTE_IT = "put the whole value in quotes, or write it as a block after |";
const UNQUOTED_TEMPLATE = `YAML reads an unquoted {{ as a mapping, not a template; ${QUOTE_IT}`;
const TEMPLATE_AS_COMMENT = `YAML reads " #" as a comment, which drops the template; ${QUOTE_IT}`;
const SECOND_DOCUMENT = 'a second document starts here; remove the "---" or move it to a new file';
const BAD_ESCAPE = "a backslash in double quotes starts an escape; double it, or use single quotes";
const ESCAPE =
  /\\([0abefnrtvNLP_ "/\\\t\n]|x\p{AHex}{2}|u\p{AHex}{4}|U00(0\p{AHex}|10)\p{AHex}{4})/gu;

const FIXES: Partial<Record<ErrorCode, string>> = {
  BAD_INDENT: "check the indentation, and that every bracket is closed",
  BAD_SCALAR_START: QUOTE_IT,
  BLOCK_AS_IMPLICIT_KEY: `check the indentation; if the value holds ": ", ${QUOTE_IT}`,
  MISSING_CHAR: "check the indentation, and that every quote is closed",
  MULTILINE_IMPLICIT_KEY: 'check the indentation, and that each key is followed by ": "',
  UNEXPECTED_TOKEN: `check the indentation; if this is one piece of text, ${QUOTE_IT}`,
};

/** Parses text with LF line ends as one YAML 1.2 document, its aliases not yet expanded. */
export function readSyntax(text: string, bounded: boolean): Syntax {
  if (bounded && text.split("\n", MAX_LINES + 2).length > MAX_LINES + 1) {
    return { ok: false, faults: [{ line: MAX_LINES + 1, message: TOO_MANY_LINES }] };
  }
  const lines = new LineCounter();
  const lineAt = (offset: number) => lines.linePos(offset).line;
  const { tokens, faults } = scan(text, lines, bounded);
  if (faults.length > 0) return { ok: false, faults };

  const [first, second] = compose(tokens, text.length);
  const document = first!;
  // Errors after the first are mostly its echoes.
  const [error] = document.errors;
  if (error) return { ok: false, faults: [explain(error, text, lineAt)] };
  if (!second) return { ok: true, document, lineAt };
  return { ok: false, faults: [{ line: lineAt(second.range[0]), message: SECOND_DOCUMENT }] };
}

function compose(tokens: CST.Token[], end: number): (Document.Parsed | undefined)[] {
  const composer = new Composer({
    schema: "core",
    merge: false,
    resolveKnownTags: false,
    // The library's own check for repeated keys is quadratic, and names only one of the two lines.
    uniqueKeys: false,
  });
  // It makes an Error of every fault, and taking their stacks would be most of the work.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    const [first, second] = composer.compose(tokens, true, end);
    return [first, second];
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** Feeds the parser token by token, so that a hostile file is dropped before it costs much. */
function scan(text: string, lines: LineCounter, bounded: boolean) {
  const parser = new Parser(lines.addNewLine);
  const tokens: CST.Token[] = [];
  const faults: YamlFault[] = [];
  const report = (message: string) => {
    const { line } = lines.linePos(parser.offset);
    if (faults.at(-1)?.line !== line) faults.push({ line, message });
    return { tokens, faults };
  };
  let budget = bounded ? MAX_NODES * TOKENS_PER_NODE : Infinity;
  let previous = "";
  lines.addNewLine(0);
  for (const { source, kind } of lexemesOf(text)) {
    if (source === "{" && previous === "{") report(UNQUOTED_TEMPLATE);
    if (kind === "other" && hasBadEscape(source)) report(BAD_ESCAPE);
    const slip = bounded && kind === "plain" && slipInPlainText(source);
    if (slip) report(slip);
    if (bounded && kind === "plain" && text.startsWith(" #{{", parser.offset + source.length)) {
      report(TEMPLATE_AS_COMMENT);
    }
    if (!/^[\s#]/.test(source) && --budget < 0) return report(TOO_MANY_NODES);
    for (const token of parser.next(source)) tokens.push(token);
    if (parser.stack.length > MAX_DEPTH + STACK_OVERHEAD) return report(TOO_DEEP);
    previous = source;
  }
  tokens.push(...parser.end());
  return { tokens, faults };
}

/** The library's lexemes. `plain` and `block` are a scalar's own text. */
function* lexemesOf(text: string) {
  let scalar: "plain" | "block" = "plain";
  let inScalar = false;
  for (const source of new Lexer().lex(text)) {
    yield { source, kind: inScalar ? scalar : "other" };
    if (inScalar) scalar = "plain";
    else if (/^[|>]/.test(source)) scalar = "block";
    inScalar = !inScalar && source === CST.SCALAR;
  }
}

/** Found here because the library would build an error for every one of them. */
function hasBadEscape(lexeme: string): boolean {
  return lexeme.startsWith('"') && lexeme.replace(ESCAPE, "").includes("\\");
}

function explain(error: YAMLError, text: string, lineAt: (offset: number) => number): YamlFault {
  const [start, end] = error.pos.map((offset) => lineAt(Math.min(offset, text.length - 1)));
  // A slip often derails the parser on the line before or after, under some other name.
  const slip = slipAmong(text.split("\n").slice(start! - 1, end! + 1));
  if (slip) return { line: start! + slip.index, message: slip.message };
  if (error.code === "TAB_AS_INDENT") return { line: start, message: TAB_INDENT };
  // The library quotes the stray text, which in a settings file may be a secret.
  const cause = error.message.replace(/^./, (first) => first.toLowerCase()).replace(/: ".*/s, "");
  const fix = FIXES[error.code];
  return { line: start, message: `invalid YAML: ${cause}${fix ? `; ${fix}` : ""}` };
}

import { didYouMean } from "../../base/suggest.ts";
import { locating, type Span, TemplateError } from "../error.ts";
import { show } from "../format/print.ts";
import { Budget, checkNesting, checkRendered, checkSize, MAX_NESTING } from "../limits.ts";
import { elements } from "./collections.ts";
import { bind, Evaluator, type Frame } from "./evaluator.ts";
import type { Functions } from "./functions.ts";
import { parse } from "./parser.ts";
import { Scope } from "./scope.ts";
import {
  type Call,
  type Choice,
  functionOf,
  lastCommand,
  type Node,
  type Pipeline,
  type Range,
  stringOf,
  type Template,
} from "./syntax.ts";
import { isTrue, type Value } from "./value.ts";

/** What an action printed. */
export interface Printed {
  span: Span;
  text: string;
  /** The value before quoting, when the action ends in `quote` or `printf "%q"`. */
  word?: string;
}

/** The author's own text (what `raw` prints included), or a printed value. */
export type Piece = string | Printed;

export function renderPieces(source: string, data: Value, functions: Functions): Piece[] {
  return new Renderer(parse(source, functions), functions).render(data);
}

export function joinPieces(pieces: readonly Piece[]): string {
  return checkRendered(pieces.map(textOf).join(""));
}

function textOf(piece: Piece): string {
  return typeof piece === "string" ? piece : piece.text;
}

type Jump = "break" | "continue" | undefined;

/** Blocks and calls are each limited, but their product would still overflow the stack. */
const MAX_DEPTH = 5 * MAX_NESTING;

class Renderer {
  readonly #budget = new Budget();
  readonly #evaluator: Evaluator;
  readonly #pieces: Piece[] = [];
  #size = 0;
  #calls = 0;
  #depth = 0;
  #span?: Span;

  constructor(private readonly template: Template, functions: Functions) {
    this.#evaluator = new Evaluator(functions, this.#budget);
  }

  render(dot: Value): Piece[] {
    const frame = { dot, scope: Scope.root(dot) };
    locating(() => this.#span, () => this.#nodes(this.template.body, frame));
    return this.#pieces;
  }

  #nodes(nodes: readonly Node[], frame: Frame): Jump {
    checkNesting(++this.#depth, "blocks and template calls together", MAX_DEPTH);
    this.#budget.spend(1);
    let jump: Jump;
    for (let at = 0; at < nodes.length && !jump; at++) jump = this.#node(nodes[at]!, frame);
    this.#depth--;
    return jump;
  }

  #node(node: Node, frame: Frame): Jump {
    switch (node.kind) {
      case "text":
        return void this.#write(node.text);
      case "action":
        return void this.#action(node.span, node.pipeline, frame);
      case "if":
      case "with":
        return this.#choice(node, inner(frame));
      case "range":
        return this.#range(node, inner(frame));
      case "template":
        return void this.#call(node, frame);
      default:
        return node.kind;
    }
  }

  #action(span: Span, pipeline: Pipeline, frame: Frame): void {
    const { value, args = [] } = this.#evaluate(span, pipeline, frame);
    if (pipeline.variables.length > 0) return;
    const text = show(value);
    const last = lastCommand(pipeline);
    const name = functionOf(last);
    const quotes = name === "quote" ||
      (name === "printf" && args.length === 2 && stringOf(last.args[0]) === "%q");
    const word = quotes ? show(args.at(-1) ?? null) : undefined;
    this.#write(name === "raw" ? text : { span, text, word });
  }

  #choice({ kind, arms, otherwise }: Choice, frame: Frame): Jump {
    for (const { span, pipeline, body } of arms) {
      const { value } = this.#evaluate(span, pipeline, frame);
      if (!isTrue(value)) continue;
      return this.#nodes(body, kind === "with" ? inner(frame, value) : frame);
    }
    return this.#nodes(otherwise, frame);
  }

  #range({ span, pipeline, body, otherwise }: Range, frame: Frame): Jump {
    const { value } = this.#evaluate(span, pipeline, frame);
    const [elementName, keyName] = pipeline.variables.toReversed();
    let empty = true;
    for (const [key, element] of elements(value, pipeline.variables.length)) {
      empty = false;
      const turn = inner(frame, element);
      if (keyName) bind(pipeline, keyName, key, turn.scope);
      if (elementName) bind(pipeline, elementName, element, turn.scope);
      if (this.#nodes(body, turn) === "break") break;
    }
    return empty ? this.#nodes(otherwise, frame) : undefined;
  }

  #call({ span, name, pipeline }: Call, frame: Frame): void {
    this.#span = span;
    const { definitions } = this.template;
    const body = definitions.get(name);
    if (!body) {
      const fix = didYouMean(name, definitions.keys());
      throw new TemplateError(`template "${name}" is not defined${fix}`);
    }
    const dot = pipeline ? this.#evaluator.pipeline(pipeline, frame).value : null;
    checkNesting(++this.#calls, "template calls");
    this.#nodes(body, { dot, scope: Scope.root(dot) });
    this.#calls--;
  }

  #evaluate(span: Span, pipeline: Pipeline, frame: Frame) {
    this.#span = span;
    return this.#evaluator.pipeline(pipeline, frame);
  }

  #write(piece: Piece): void {
    checkSize(this.#size += textOf(piece).length);
    this.#budget.spend(1);
    this.#pieces.push(piece);
  }
}

function inner(frame: Frame, dot = frame.dot): Frame {
  return { dot, scope: new Scope(frame.scope) };
}

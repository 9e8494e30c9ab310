import { didYouMean } from "../../base/suggest.ts";
import { TemplateError } from "../error.ts";
import { checkNesting } from "../limits.ts";
import type { Functions } from "./functions.ts";
import type { Token } from "./lexer.ts";
import { readCharacter, readNumber, readString } from "./literals.ts";
import type { Scope } from "./scope.ts";
import type { Command, Operand, Pipeline, Term } from "./syntax.ts";

const NAMED_CONSTANTS = new Map([["true", true], ["false", false], ["nil", null]]);

/** Parses the tokens of one action, declaring in `scope` the variables that it introduces. */
export class PipelineParser {
  #at = 0;

  constructor(
    private readonly tokens: readonly Token[],
    private readonly scope: Scope<null>,
    private readonly functions: Functions,
    private depth: number,
  ) {}

  parse(maxVariables: number): Pipeline {
    const pipeline = this.#pipeline(maxVariables);
    if (this.#peek()) throw unexpected(this.#peek()!);
    return pipeline;
  }

  #pipeline(maxVariables: number): Pipeline {
    const { variables, assigns } = this.#declaration(maxVariables);
    const commands = [this.#command()];
    while (this.#take("|")) {
      const command = this.#command();
      const { term, members } = command.head;
      if (term.kind === "constant" || (term.kind === "dot" && members.length === 0)) {
        throw new TemplateError('only a function can follow "|"');
      }
      commands.push(command);
    }
    for (const name of variables) this.scope.declare(name, null);
    return { variables, assigns, commands };
  }

  #declaration(maxVariables: number): Omit<Pipeline, "commands"> {
    let variables: string[] = [];
    while (this.#peek()?.kind === "variable" && /^(:?=|,)$/.test(this.#peek(1)?.text ?? "")) {
      // Unlike `push`, this leaves no spare room in what may be one of 50,000 declarations.
      variables = variables.concat(this.#next().text);
      if (variables.length > maxVariables) break;
      const mark = this.#next().text;
      if (mark !== ",") return { variables, assigns: mark === "=" };
    }
    if (variables.length === 0) return { variables, assigns: false };
    throw new TemplateError("declare one variable, as in $x := …, or two in range $i, $x := …");
  }

  #command(): Command {
    const head = this.#operand();
    const args: Operand[] = [];
    for (let token; (token = this.#peek()) && token.text !== "|" && token.text !== ")";) {
      if (!token.spaced) throw unexpected(token);
      args.push(this.#operand());
    }
    return { head, args };
  }

  #operand(): Operand {
    const members: string[] = [];
    const startsWithMember = this.#peek()?.kind === "member";
    if (startsWithMember) members.push(this.#next().text.slice(1));
    const term: Term = startsWithMember ? { kind: "dot" } : this.#term();
    const takesMembers = startsWithMember || (term.kind !== "constant" && term.kind !== "dot");
    while (takesMembers && this.#peek()?.kind === "member" && !this.#peek()!.spaced) {
      members.push(this.#next().text.slice(1));
    }
    return { term, members };
  }

  #term(): Term {
    const token = this.#next();
    switch (token.kind) {
      case "string":
        return { kind: "constant", value: readString(token.text) };
      case "character":
        return { kind: "constant", value: readCharacter(token.text) };
      case "number":
        return { kind: "constant", value: readNumber(token.text) };
      case "variable":
        if (this.scope.find(token.text)) return { kind: "variable", name: token.text };
        throw new TemplateError(`undefined variable ${token.text}; declare it with := first`);
      case "word":
        return this.#word(token.text);
      default:
        if (token.text === ".") return { kind: "dot" };
        if (token.text === "(") return this.#group();
        throw unexpected(token);
    }
  }

  #word(name: string): Term {
    const value = NAMED_CONSTANTS.get(name);
    if (value !== undefined) return { kind: "constant", value };
    if (this.functions.has(name)) return { kind: "function", name };
    const names = [...this.functions.keys()];
    const fix = /^\p{Lu}/u.test(name)
      ? `; a member starts with a dot, as in .${name}`
      : didYouMean(name, names) || `; the functions are ${names.sort().join(", ")}`;
    throw new TemplateError(`function "${name}" is not defined${fix}`);
  }

  #group(): Term {
    checkNesting(++this.depth, "blocks and parentheses");
    const pipeline = this.#pipeline(1);
    if (!this.#take(")")) throw new TemplateError('a "(" is never closed');
    this.depth--;
    return { kind: "group", pipeline };
  }

  #peek(ahead = 0): Token | undefined {
    return this.tokens[this.#at + ahead];
  }

  #next(): Token {
    const token = this.tokens[this.#at++];
    if (!token) throw new TemplateError("a value is missing");
    return token;
  }

  #take(mark: string): boolean {
    if (this.#peek()?.text !== mark) return false;
    this.#at++;
    return true;
  }
}

function unexpected({ text }: Token): TemplateError {
  const fix = text === "=" ? "; compare with eq, as in (eq .Loop.Index 1)" : "";
  return new TemplateError(`unexpected "${text.slice(0, 40)}"${fix}`);
}

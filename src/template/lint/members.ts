import { didYouMean } from "../../base/suggest.ts";
import { contextValue, type StepContext } from "../context.ts";
import type { Span } from "../error.ts";
import { Scope } from "../language/scope.ts";
import {
  type Call,
  type Command,
  functionOf,
  type Node,
  type Operand,
  pathOf,
  type Pipeline,
  type Range,
  stringOf,
  type Template,
  type Term,
} from "../language/syntax.ts";
import { is, missingMember, type Value } from "../language/value.ts";
import { MAX_NESTING } from "../limits.ts";
import { NO_ISSUE, NO_LOOP } from "../step.ts";

/** A sample value stands for its type, and nil for a type that only a render would tell. */
type Shape = Value;

interface Frame {
  dot: Shape;
  scope: Scope<Shape>;
}

const SAMPLE: StepContext = {
  Task: { ID: 0, Title: "", Description: "", Fields: {}, BaseBranch: "", BranchName: "" },
  Project: { ID: 0, Name: "", Path: "", DefaultBranch: "" },
  Workflow: { Name: "", Description: "" },
  Step: { ID: "", Name: "", Index: 0, Attempt: 0 },
  Steps: new Map(),
  Loop: NO_LOOP,
  Issue: NO_ISSUE,
  Worktree: { Path: "" },
  LastFailure: { Reason: "", Output: "" },
  Host: { OS: "", Arch: "" },
  Conflicts: [],
};
const STEP_ROOT = contextValue(SAMPLE);
const LANE_ROOT = contextValue({ ...SAMPLE, Item: {} });

export interface MemberOptions {
  /** Whether `.Item` exists. */
  item?: boolean;
  /** The ids of the file's steps. Without it, ids are not checked. */
  stepIds?: ReadonlySet<string>;
  /** Why `.Steps` can never hold one of those ids here. */
  whyUnseen?: (id: string) => string | undefined;
}

/** Finds members that the context lacks, and step ids and templates that do not exist. */
export function memberWarnings(template: Template, options: MemberOptions): Warning[] {
  const root = options.item ? LANE_ROOT : STEP_ROOT;
  // An assignment late in a loop changes what an earlier line sees on the next turn, so a first
  // pass learns which variables are ever assigned.
  const assigned = new Set<string>();
  new MemberCheck(template, root, assigned).run();
  return new MemberCheck(template, root, assigned, options).run();
}

class MemberCheck {
  readonly #warnings: Warning[] = [];
  readonly #called = new Set<string>();
  #depth = 0;
  #span!: Span;

  constructor(
    private readonly template: Template,
    private readonly root: Shape,
    private readonly assigned: Set<string>,
    private readonly options: MemberOptions = {},
  ) {}

  run(): Warning[] {
    this.#nodes(this.template.body, { dot: this.root, scope: Scope.root(this.root) });
    return this.#warnings;
  }

  #nodes(nodes: readonly Node[], { dot, scope }: Frame): void {
    const frame = { dot, scope: new Scope(scope) };
    this.#depth++;
    for (const node of nodes) this.#node(node, frame);
    this.#depth--;
  }

  #node(node: Node, frame: Frame): void {
    if (node.kind === "action") this.#action(node, frame);
    if (node.kind === "template") this.#call(node, frame);
    if (node.kind === "range") this.#range(node, { ...frame, scope: new Scope(frame.scope) });
    if (node.kind !== "if" && node.kind !== "with") return;
    const inner = { ...frame, scope: new Scope(frame.scope) };
    for (const arm of node.arms) {
      const shape = this.#action(arm, inner);
      this.#nodes(arm.body, node.kind === "with" ? { ...inner, dot: shape } : inner);
    }
    this.#nodes(node.otherwise, inner);
  }

  #range(range: Range, frame: Frame): void {
    const shape = this.#action(range, frame);
    const element = is(shape, "list") || is(shape, "dict") ? shape.zero : null;
    const [elementName, keyName] = range.pipeline.variables.toReversed();
    const scope = new Scope(frame.scope);
    if (elementName) scope.declare(elementName, element);
    if (keyName) scope.declare(keyName, null);
    this.#nodes(range.body, { dot: element, scope });
    this.#nodes(range.otherwise, frame);
  }

  /** A definition is checked once, against the argument of its first call. */
  #call({ span, name, pipeline }: Call, frame: Frame): void {
    this.#span = span;
    const dot = pipeline ? this.#pipeline(pipeline, frame) : null;
    const { definitions } = this.template;
    const body = definitions.get(name);
    if (!body) {
      this.#warn(() => `template "${name}" is not defined${didYouMean(name, definitions.keys())}`);
    } else if (!this.#called.has(name) && this.#depth < MAX_NESTING) {
      this.#called.add(name);
      this.#nodes(body, { dot, scope: Scope.root(dot) });
    }
  }

  #action({ span, pipeline }: { span: Span; pipeline: Pipeline }, frame: Frame): Shape {
    this.#span = span;
    return this.#pipeline(pipeline, frame);
  }

  #pipeline({ commands, variables, assigns }: Pipeline, frame: Frame): Shape {
    let shape: Shape = null;
    for (const [at, command] of commands.entries()) {
      shape = this.#command(command, commands[at - 1], frame);
    }
    for (const name of variables) {
      if (assigns) this.assigned.add(name);
      else frame.scope.declare(name, shape);
    }
    return shape;
  }

  #command(command: Command, piped: Command | undefined, frame: Frame): Shape {
    const head = this.#operand(command.head, frame);
    const [owner = null] = command.args.map((arg) => this.#operand(arg, frame));
    if (functionOf(command) !== "index") return head;
    const keys = [...command.args.slice(1), ...(piped ? [piped.head] : [])];
    return keys.reduce((shape: Shape, key) => {
      this.#checkStepId(shape, stringOf(key), { mayBeAbsent: true });
      return is(shape, "list") || is(shape, "dict") ? shape.zero : null;
    }, owner);
  }

  #operand(operand: Operand, frame: Frame): Shape {
    return operand.members.reduce((owner: Shape, name, at) => {
      if (owner === null) return null;
      this.#checkStepId(owner, name, { mayBeAbsent: false });
      if (is(owner, "dict")) return owner.zero;
      const found = is(owner, "struct") ? owner.members.get(name) : undefined;
      if (found === undefined) this.#warn(() => this.#explain(owner, operand, at));
      return found ?? null;
    }, this.#term(operand.term, frame));
  }

  #term(term: Term, frame: Frame): Shape {
    if (term.kind === "dot") return frame.dot;
    if (term.kind === "group") return this.#pipeline(term.pipeline, frame);
    if (term.kind !== "variable" || this.assigned.has(term.name)) return null;
    return frame.scope.find(term.name)?.value ?? null;
  }

  #explain(owner: Shape, operand: Operand, at: number): string {
    const name = operand.members[at]!;
    const path = pathOf(operand, at);
    if (owner === this.root && name === "Item") {
      return '.Item exists only in the id, needs, fields and if of a "lane"; a loop has .Loop.Item';
    }
    if (path === "." && is(this.root, "struct") && this.root.members.has(name)) {
      return `with, range or template has moved the dot off the context here; write $.${name}`;
    }
    return missingMember(owner, name, path);
  }

  #checkStepId(owner: Shape, id: string | undefined, use: { mayBeAbsent: boolean }): void {
    const { root, options: { stepIds, whyUnseen } } = this;
    if (!stepIds || id === undefined) return;
    if (!is(root, "struct") || owner !== root.members.get("Steps")) return;
    if (!stepIds.has(id)) {
      return this.#warn(() => `no step has the id "${id}"${didYouMean(id, stepIds)}`);
    }
    const obstacle = !use.mayBeAbsent && whyUnseen?.(id);
    if (obstacle) this.#warn(() => obstacle);
  }

  #warn(explain: () => string): void {
    this.#warnings.push({ span: this.#span, explain });
  }
}

export interface Warning {
  span: Span;
  /** Put off until the warning is known to be shown, since finding a near name is slow. */
  explain(): string;
}

import type { Piece } from "../language/render.ts";
import { functionOf, lastCommand, type Node, stringOf, type Template } from "../language/syntax.ts";
import { MAX_NESTING } from "../limits.ts";
import { type Dialect, findHazards } from "../shell/command.ts";
import type { Warning } from "./members.ts";

const MAX_OUTLINES = 4;

/** Finds the actions whose values a shell would run, on a few paths through the template. */
export function commandWarnings(template: Template, shell: Dialect): Warning[] {
  const warnings = new Map<number, Warning>();
  for (let turn = 0, turns = 1; turn < Math.min(turns, MAX_OUTLINES); turn++) {
    const { pieces, branches } = outline(template, turn);
    turns = Math.max(turns, branches);
    for (const { span, message } of findHazards(pieces, shell)) {
      warnings.set(span.start, { span, explain: () => message });
    }
  }
  return [...warnings.values()];
}

/**
 * What the template might render if every block took its branch number `turn`, or its last, with
 * a stand-in for each value. `branches` is the most that any block had to choose from.
 */
function outline({ body, definitions }: Template, turn: number) {
  const pieces: Piece[] = [];
  const called = new Set<string>();
  let branches = 1;

  function choose(bodies: Node[][], otherwise: Node[]): Node[] {
    // Leaving a block out altogether could make a command that no real render gives.
    const choices = otherwise.length > 0 ? [...bodies, otherwise] : bodies;
    branches = Math.max(branches, choices.length);
    return choices[Math.min(turn, choices.length - 1)]!;
  }

  function visit(nodes: readonly Node[], depth: number): void {
    for (const node of nodes) {
      if (node.kind === "text") {
        pieces.push(node.text);
      } else if (node.kind === "action") {
        if (node.pipeline.variables.length === 0) pieces.push(standIn(node));
      } else if (node.kind === "if" || node.kind === "with") {
        visit(choose(node.arms.map((arm) => arm.body), node.otherwise), depth + 1);
      } else if (node.kind === "range") {
        visit(choose([node.body], node.otherwise), depth + 1);
      } else if (node.kind === "template") {
        // Following each name once keeps recursion and doubling from blowing the outline up.
        const follow = !called.has(node.name) && depth < MAX_NESTING;
        called.add(node.name);
        if (follow) visit(definitions.get(node.name) ?? [], depth + 1);
        else pieces.push("x");
      }
    }
  }

  visit(body, 0);
  return { pieces, branches };
}

function standIn({ span, pipeline }: Extract<Node, { kind: "action" }>): Piece {
  const last = lastCommand(pipeline);
  const name = functionOf(last);
  if (name === "raw") return stringOf(last.args[0] ?? pipeline.commands.at(-2)?.head) ?? "x";
  const quotes = name === "quote" || (name === "printf" && stringOf(last.args[0]) === "%q");
  return { span, text: "x", word: quotes ? "x" : undefined };
}

import type { Command } from "commander";
import { invalid } from "../../base/errors.ts";
import { warn } from "../output/messages.ts";
import { amount, each, id, pair } from "./values.ts";

/** The arguments and options that several commands about tasks share. */

export const TASK_ID = ["<id>", "the task", id] as const;

export const BASE_BRANCH_FLAG = [
  "--base-branch <branch>",
  "the branch to start from (default: the project's)",
] as const;

export interface SelectionOptions {
  agent?: string;
  model?: string;
  effort?: string;
}

export function withSelection(
  command: Command,
  agent = "the agent, where a step names none",
): Command {
  return withModel(command.option("--agent <name>", agent));
}

export function withModel(command: Command): Command {
  return command
    .option("--model <name>", "its model")
    .option("--effort <level>", "its reasoning effort");
}

export function selection({ agent, model, effort }: SelectionOptions) {
  return { agent, model, effort };
}

export interface RestraintOptions {
  paused?: boolean;
  restricted?: boolean;
  maxTaskCostUsd?: number;
}

export function withRestraints(command: Command): Command {
  return command
    .option("--paused", "hold the task until it is resumed")
    .option("--restricted", "run its agents with restricted permissions")
    .option("--max-task-cost-usd <amount>", "the most that the task's agents may spend", amount);
}

/** On a retry or a follow-up, 0 does not lift a cap. */
export function warnIfCapKept({ maxTaskCostUsd }: RestraintOptions, cap: number | null): void {
  if (maxTaskCostUsd !== 0 || !cap) return;
  warn(`the task's cap stays at $${cap}; to raise it, give a higher amount`);
}

export function restraints({ paused, restricted, maxTaskCostUsd }: RestraintOptions) {
  return { paused, restricted, max_task_cost_usd: maxTaskCostUsd };
}

export interface FieldOptions {
  field?: [string, string][];
}

export const FIELD_FLAG = [
  "--field <name=value>",
  "an input to the workflow (repeatable)",
  each(pair),
] as const;

export function fields({ field }: FieldOptions): Record<string, string> | undefined {
  const names = field?.map(([name]) => name) ?? [];
  const repeat = names.find((name, index) => names.indexOf(name) < index);
  if (repeat) throw invalid(`--field ${repeat} is given twice; give it once`);
  return field && Object.fromEntries(field);
}

export interface FreshOption {
  fresh?: boolean;
}

export const FRESH_FLAG = [
  "--fresh",
  "start a new session in place of continuing the last",
] as const;

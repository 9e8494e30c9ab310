import type { Command } from "commander";
import { each } from "../input/values.ts";

// The flags by which a command applies only to what its user saw.

export interface DecisionOption {
  decision?: string;
}

export const DECISION_FLAG = [
  "--decision <value>",
  "refuse if it has moved on since `show` printed this value",
] as const;

export interface TreeOption {
  tree?: string;
}

export const TREE_FLAG = [
  "--tree <tree>",
  "refuse if the diff has changed since `task diff --stat` printed this",
] as const;

export interface FileChoices {
  include?: string[];
  exclude?: string[];
}

/** The flags that settle the suspect files of a landing or a push. */
export function withFileChoices(command: Command): Command {
  return command
    .option("--include <path>", "take a suspect file or folder anyway; repeatable", each(String))
    .option("--exclude <path>", "leave a file or folder with the task; repeatable", each(String));
}

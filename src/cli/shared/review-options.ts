import type { Command } from "commander";
import { each } from "../input/values.ts";

// The flags by which a command applies only to what its user saw.

export interface DecisionOption {
  decision?: string;
}

export const DECISION_FLAG = [
  "--decision <value>",
  "only if it still waits on what `show` gave this value for",
] as const;

export interface TreeOption {
  tree?: string;
}

export const TREE_FLAG = [
  "--tree <tree>",
  "only if the diff is still the one that `task diff --stat` gave this for",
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

import type { Command } from "commander";
import { each } from "../input/values.ts";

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

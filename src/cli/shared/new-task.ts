import type { Command } from "commander";
import { readFields } from "../input/fields-file.ts";
import { FIELD_FLAG, type FieldOptions, fields } from "../input/task-options.ts";
import { integer } from "../input/values.ts";

/** What a new task is to do, whether it gets a worktree or adopts a chat's. */
export interface WorkOptions extends FieldOptions, CheckOptions {
  description?: string;
  workflow?: string;
  fieldsFile?: string;
  priority?: number;
}

export interface CheckOptions {
  check?: string | false;
}

export function withCheck(command: Command): Command {
  return command
    .option("--check <command>", "what must pass after the agent (default: the project's check)")
    .option("--no-check", "run no project check after the agent");
}

export function checkOf({ check }: CheckOptions) {
  return { check };
}

export function withWork(command: Command): Command {
  command
    .option("--description <text>", "the details; - is standard input")
    .option("--workflow <name>", "the workflow to run (default: the project's, else adhoc)")
    .option(...FIELD_FLAG)
    .option("--fields-file <file>", "fields as a JSON object of strings; - is standard input")
    .option("--priority <n>", "a higher one starts sooner (default: 0)", integer);
  return withCheck(command);
}

export async function workOf(options: WorkOptions) {
  const { description, workflow, priority, fieldsFile } = options;
  const given = fieldsFile === undefined
    ? fields(options)
    : { ...await readFields(fieldsFile), ...fields(options) };
  return { description, workflow, priority, fields: given, ...checkOf(options) };
}

import { type Command, Option } from "commander";
import type { Project } from "../../contract/projects.ts";
import { FILE_FLAG, type FileOptions } from "../input/attachments.ts";
import { readFields } from "../input/fields-file.ts";
import { A_PROJECT, PROJECT_FLAG, withSubfolder } from "../input/project.ts";
import {
  BASE_BRANCH_FLAG,
  FIELD_FLAG,
  type FieldOptions,
  fields,
  type SelectionOptions,
  withModel,
} from "../input/task-options.ts";
import { each, id, integer, positive } from "../input/values.ts";

/** What a new task is to do, whether it gets a worktree or adopts a chat's. */
export interface WorkOptions extends FieldOptions, FileOptions, CheckOptions {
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
    .option(...FILE_FLAG)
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

/** Where a task with a worktree of its own comes from, and goes. */
export interface PlacementOptions {
  githubIssue?: number;
  githubPull?: number;
  project?: string;
  baseBranch?: string;
  branch?: string;
  after?: number[];
  land?: boolean;
  runtime?: string;
  image?: string;
}

export const AFTER_FLAG = [
  "--after <id>",
  "start from this task's result once it is done, and land after it (repeatable)",
  (text: string, earlier?: number[] | false) => each(id)(text, earlier || []),
] as const;

export const LAND_FLAG = ["--land", "land it once it is done, if its check has passed"] as const;

export function withPlacement(command: Command): Command {
  return command
    .option("--github-issue <n>", "fill in the task from this issue", positive)
    .addOption(
      new Option("--github-pull <n>", "the same from a pull request, and work on its branch")
        .argParser(positive).conflicts("githubIssue"),
    )
    .option(PROJECT_FLAG, `${A_PROJECT} (default: the current directory's)`)
    .option(...BASE_BRANCH_FLAG)
    .option("--branch <name>", "the name of the task's own branch")
    .option("--runtime <name>", "where its image runs: kubernetes, or a program such as docker")
    .option("--image <image>", "run it in a container or a pod of this image")
    .option(...AFTER_FLAG)
    .option(...LAND_FLAG);
}

export function placementOf(options: PlacementOptions) {
  const { githubIssue, githubPull, baseBranch, branch, after, land, runtime, image } = options;
  return {
    after,
    land,
    runtime,
    image,
    github_issue: githubIssue,
    github_pull: githubPull,
    base_branch: baseBranch,
    branch_name: branch,
  };
}

/** Who is to do the job, and how often. */
export interface TryOptions extends Omit<SelectionOptions, "agent"> {
  agent?: string[];
  tries?: number;
}

export function withTries(command: Command): Command {
  const agent = "the agent, where a step names none; repeat it for a try by each";
  return withModel(command.option("--agent <name>", agent, each(String)))
    .option(
      "--tries <n>",
      "make this many tries with each agent, to compare and pick from",
      positive,
    );
}

export function triesOf({ agent: agents = [], model, effort, tries }: TryOptions) {
  return { ...agents.length > 1 ? { agents } : { agent: agents[0] }, model, effort, tries };
}

export function isFromGitHub({ githubIssue, githubPull }: PlacementOptions): boolean {
  return (githubIssue ?? githubPull) !== undefined;
}

/** Adds the subfolder that the person is in, unless that would take the place of GitHub's text. */
export function descriptionOf(
  given: string | undefined,
  options: PlacementOptions,
  project: Project,
) {
  if (given === undefined && isFromGitHub(options)) return undefined;
  return withSubfolder(given ?? "", options.project === undefined && project);
}

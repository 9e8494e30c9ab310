import { Option } from "commander";
import { invalid } from "../../../base/errors.ts";
import { connect } from "../../../client/discovery.ts";
import type { Task } from "../../../contract/tasks/tasks.ts";
import { oneLine } from "../../../display/text.ts";
import type { CliCommand } from "../../command.ts";
import { A_PROJECT, PROJECT_FLAG, resolveProject, withSubfolder } from "../../input/project.ts";
import {
  BASE_BRANCH_FLAG,
  type RestraintOptions,
  restraints,
  selection,
  type SelectionOptions,
  withRestraints,
  withSelection,
} from "../../input/task-options.ts";
import { positive } from "../../input/values.ts";
import { advise, JSON_FLAG, type JsonOption } from "../../output/messages.ts";
import { withWork, workOf, type WorkOptions } from "../../shared/new-task.ts";
import { printTask } from "../../task/report.ts";

interface Options extends JsonOption, SelectionOptions, RestraintOptions, WorkOptions {
  title?: string;
  githubIssue?: number;
  githubPull?: number;
  project?: string;
  baseBranch?: string;
  branch?: string;
}

export default {
  summary: "Create a task",
  declare(command) {
    command.option("--title <text>", "what to do, in one line; needed unless GitHub gives it");
    withWork(command)
      .option("--github-issue <n>", "fill in the task from this issue", positive)
      .addOption(
        new Option("--github-pull <n>", "the same from a pull request, and work on its branch")
          .argParser(positive).conflicts("githubIssue"),
      )
      .option(PROJECT_FLAG, `${A_PROJECT} (default: the current directory's)`)
      .option(...BASE_BRANCH_FLAG)
      .option("--branch <name>", "the name of the task's own branch");
    return withRestraints(withSelection(command)).option(...JSON_FLAG);
  },
  async run(options: Options) {
    const fromGitHub = (options.githubIssue ?? options.githubPull) !== undefined;
    if (options.title === undefined && !fromGitHub) {
      throw invalid("give --title, --github-issue or --github-pull");
    }
    const work = await workOf(options);
    const client = connect();
    const project = await resolveProject(client, options.project);
    // Any description would take the place of GitHub's.
    const description = work.description === undefined && fromGitHub
      ? undefined
      : withSubfolder(work.description ?? "", options.project === undefined && project);
    const task = await client.call("task_create", {
      body: {
        project_id: project.id,
        title: options.title,
        github_issue: options.githubIssue,
        github_pull: options.githubPull,
        ...work,
        description,
        base_branch: options.baseBranch,
        branch_name: options.branch,
        ...selection(options),
        ...restraints(options),
      },
    });
    // Values may be secret, and this line ends up in logs.
    const names = Object.keys(task.fields ?? {}).sort();
    printTask(
      options,
      task,
      `task ${task.id} created: ${task.title} (${task.workflow}, branch ${task.branch_name})`,
      sourceLine(task),
      names.length > 0 && `  fields: ${names.join(", ")} (${names.length})`,
    );
    const next = task.state === "paused"
      ? "Start it with: vincent task resume"
      : "Wait for it with: vincent task wait";
    advise(options, `${next} ${task.id}`);
  },
} satisfies CliCommand;

function sourceLine({ github_issue: issue, github_pull: pull }: Task): string | undefined {
  if (issue) return `  from ${issue.repo}#${issue.number}: ${oneLine(issue.title)}`;
  if (!pull) return undefined;
  const where = pull.fork ? "on a copy of its fork's branch" : "on its branch";
  return `  from ${pull.repo}#${pull.number}, ${where}`;
}

import { invalid } from "../../../base/errors.ts";
import { connect } from "../../../client/discovery.ts";
import type { Task } from "../../../contract/tasks/tasks.ts";
import { oneLine } from "../../../display/text.ts";
import type { CliCommand } from "../../command.ts";
import { readAttachments } from "../../input/attachments.ts";
import { resolveProject } from "../../input/project.ts";
import { type RestraintOptions, restraints, withRestraints } from "../../input/task-options.ts";
import { advise, JSON_FLAG, type JsonOption } from "../../output/messages.ts";
import {
  descriptionOf,
  isFromGitHub,
  placementOf,
  type PlacementOptions,
  triesOf,
  type TryOptions,
  withPlacement,
  withTries,
  withWork,
  workOf,
  type WorkOptions,
} from "../../shared/new-task.ts";
import { printTask } from "../../task/report.ts";
import { tasksNamed } from "../../../display/task/waits.ts";

interface Options extends JsonOption, TryOptions, RestraintOptions, WorkOptions, PlacementOptions {
  title?: string;
}

export default {
  summary: "Create a task",
  declare(command) {
    command.option("--title <text>", "what to do, in one line; needed unless GitHub gives it");
    withPlacement(withWork(command));
    return withRestraints(withTries(command)).option(...JSON_FLAG);
  },
  async run(options: Options) {
    if (options.title === undefined && !isFromGitHub(options)) {
      throw invalid("give --title, --github-issue or --github-pull");
    }
    const work = await workOf(options);
    const upload = readAttachments(options);
    const client = connect();
    const project = await resolveProject(client, options.project);
    const task = await client.call("task_create", {
      body: {
        project_id: project.id,
        title: options.title,
        ...work,
        files: await upload(client),
        ...placementOf(options),
        description: descriptionOf(work.description, options, project),
        ...triesOf(options),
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
      task.tries !== null && `  its tries are ${tasksNamed(task.tries.ids)}`,
      task.after.length > 0 && `  after ${tasksNamed(task.after)}`,
      names.length > 0 && `  fields: ${names.join(", ")} (${names.length})`,
    );
    const next = task.state === "paused"
      ? "Start it with: vincent task resume"
      : "Wait for it with: vincent task wait";
    advise(options, `${next} ${(task.tries?.ids ?? [task.id]).join(" ")}`);
  },
} satisfies CliCommand;

function sourceLine({ github_issue: issue, github_pull: pull }: Task): string | undefined {
  if (issue) return `  from ${issue.repo}#${issue.number}: ${oneLine(issue.title)}`;
  if (!pull) return undefined;
  const where = pull.fork ? "on a copy of its fork's branch" : "on its branch";
  return `  from ${pull.repo}#${pull.number}, ${where}`;
}

import { invalid } from "../../base/errors.ts";
import { byteLength, headBytes, KIB } from "../../base/text.ts";
import type { Client } from "../../client/client.ts";
import { connect } from "../../client/discovery.ts";
import { resolveDirs } from "../../config/dirs.ts";
import type { Task } from "../../contract/tasks/tasks.ts";
import { type CliCommand, EXIT, keepOnly, POWERS } from "../command.ts";
import { ensureDaemon } from "../daemon/start.ts";
import { withSubfolder } from "../input/project.ts";
import type { Repository } from "../input/repository.ts";
import * as shared from "../input/task-options.ts";
import { catchInterruption } from "../live/interruption.ts";
import { printNext, printOpening, printSummary } from "../live/summary.ts";
import { LiveView } from "../live/view.ts";
import { JSON_FLAG, type JsonOption, printJson, warn } from "../output/messages.ts";
import { stderr, stdout } from "../../display/terminal.ts";
import { paint } from "../../display/text.ts";
import { checkOf, type CheckOptions, withCheck } from "../shared/new-task.ts";
import { detailJson, printTask } from "../task/report.ts";
import { exitCode } from "../task/standing.ts";
import { waitFor } from "../task/wait.ts";

interface Options extends JsonOption, shared.SelectionOptions, shared.FieldOptions, CheckOptions {
  workflow?: string;
  baseBranch?: string;
  detach?: boolean;
}

export default {
  summary: "Give an agent a job in this repository and watch it work",
  details: [
    "Starts the daemon and registers the repository if need be.",
    "Ctrl-C leaves the task running.",
    "Exits 0 when it is done, 3 when it needs you, and 4 if it was aborted.",
  ].join("\n"),
  needs: POWERS,
  declare(command) {
    command
      .argument("<text...>", "the job, whose first line is the title; - adds standard input")
      .option("--workflow <name>", "the workflow to run (default: the project's, else adhoc)")
      .option(...shared.BASE_BRANCH_FLAG)
      .option(...shared.FIELD_FLAG);
    return shared.withSelection(withCheck(command))
      .option("--detach", "start the task and return")
      .option(...JSON_FLAG);
  },
  async run(text: string, options: Options) {
    const { title, description } = splitJob(text);
    const fields = shared.fields(options);
    const { currentRepository, ensureProject } = await import("../input/repository.ts");
    const repository = await currentRepository();
    const { daemon, child } = await ensureDaemon(resolveDirs());
    keepOnly(["net"]);
    if (child) stderr.line(paint.dim(`started the vincent daemon (pid ${daemon.pid})`));

    const client = connect();
    const project = await ensureProject(client, repository.path);
    const { workflow, baseBranch: base_branch } = options;
    const job = { title, description: withSubfolder(description, project) };
    const choices = { workflow, fields, ...checkOf(options), ...shared.selection(options) };
    const task = await client.call("task_create", {
      body: { project_id: project.id, base_branch, ...job, ...choices },
    });
    if (!base_branch) warnOfOtherBranch(repository, task);
    if (repository.dirty) {
      warn(`the task starts from ${task.base_branch} as committed, without your local changes`);
    }
    if (options.json) return await reportAsJson(client, task, options);
    task.warnings?.forEach(warn);
    using interruption = catchInterruption();
    printOpening(task, project.name);
    return options.detach ? await printNext(task) : await show(client, task, interruption.signal);
  },
} satisfies CliCommand;

function splitJob(text: string): { title: string; description: string } {
  const [first = "", ...rest] = text.trim().split(/\r?\n/);
  const title = first.trim();
  if (!title) throw invalid("the job is blank", { hint: 'Try: vincent do "fix the failing test"' });
  // A paragraph too long for a title still reaches the agent whole.
  if (byteLength(title) > KIB) {
    return { title: `${headBytes(title, 72)}…`, description: text.trim() };
  }
  return { title, description: rest.join("\n").replace(/^\n+/, "") };
}

/** People expect the agent to see the branch that they are on. */
function warnOfOtherBranch({ branch }: Repository, { id, base_branch }: Task): void {
  if (!branch || branch === base_branch) return;
  warn(
    `you are on ${branch}, but the task starts from ${base_branch}; if that is wrong, run ` +
      `\`vincent task cancel ${id}\` and start again with --base-branch ${branch}`,
  );
}

async function show(client: Client, task: Task, interrupted: AbortSignal): Promise<number> {
  try {
    const rested = await new LiveView(client, task.id).follow(interrupted);
    await printSummary(client, rested);
    return exitCode([rested]);
  } catch (error) {
    if (!interrupted.aborted) throw error;
    stdout.lines(["", paint.bold(`task ${task.id} keeps running`)]);
    await printNext(task);
    return EXIT.interrupted;
  }
}

async function reportAsJson(client: Client, task: Task, options: Options): Promise<number | void> {
  if (options.detach) return printTask(options, task);
  task.warnings?.forEach(warn);
  const rested = await waitFor(client, [task.id]);
  printJson(detailJson(rested[0]!));
  return exitCode(rested);
}

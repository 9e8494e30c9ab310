import { Option } from "commander";
import { invalid } from "../../base/errors.ts";
import { byteLength, headBytes, KIB } from "../../base/text.ts";
import type { Client } from "../../client/client.ts";
import { connect } from "../../client/discovery.ts";
import { resolveDirs } from "../../config/dirs.ts";
import type { Task } from "../../contract/tasks/tasks.ts";
import { stderr, stdout } from "../../display/terminal.ts";
import { paint } from "../../display/text.ts";
import { type CliCommand, EXIT, keepOnly, POWERS } from "../command.ts";
import { ensureDaemon } from "../daemon/start.ts";
import { readAttachments } from "../input/attachments.ts";
import { resolveProject } from "../input/project.ts";
import type { Repository } from "../input/repository.ts";
import { catchInterruption } from "../live/interruption.ts";
import { printNext, printOpening, printSummary } from "../live/summary.ts";
import { LiveView } from "../live/view.ts";
import { JSON_FLAG, type JsonOption, printJson, warn } from "../output/messages.ts";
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
} from "../shared/new-task.ts";
import { detailJson, printTask, stateLine } from "../task/report.ts";
import { exitCode, exitCodeOfTries } from "../task/standing.ts";
import { waitFor } from "../task/wait.ts";
import * as shared from "../input/task-options.ts";
import { tasksNamed } from "../../display/task/waits.ts";
import { printTries } from "../task/overview.ts";

interface Options
  extends JsonOption, PlacementOptions, TryOptions, shared.RestraintOptions, WorkOptions {
  here?: boolean;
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
    command.argument("[text...]", "the job, whose first line is the title; - adds standard input");
    return shared.withRestraints(withTries(withPlacement(withWork(command))))
      .addOption(
        new Option("--here", "start from this branch with its uncommitted edits")
          .conflicts(["baseBranch", "project", "githubPull", "after"]),
      )
      .option("--detach", "start the task and return")
      .option(...JSON_FLAG);
  },
  async run(text: string | [], options: Options) {
    const job = typeof text !== "string" && isFromGitHub(options)
      ? undefined
      : splitJob(String(text));
    const work = await workOf(options);
    const upload = readAttachments(options);
    const { currentRepository, ensureProject } = await import("../input/repository.ts");
    const repository = options.project === undefined ? await currentRepository() : undefined;
    const { daemon, child } = await ensureDaemon(resolveDirs());
    keepOnly(["net"]);
    if (child) stderr.line(paint.dim(`started the vincent daemon (pid ${daemon.pid})`));

    const client = connect();
    const project =
      await (repository
        ? ensureProject(client, repository.path)
        : resolveProject(client, options.project));
    const details = [job?.description, work.description].filter(Boolean).join("\n\n");
    const task = await client.call("task_create", {
      body: {
        ...{
          ...work,
          ...placementOf(options),
          ...triesOf(options),
          ...shared.restraints(options),
        },
        project_id: project.id,
        title: job?.title,
        files: await upload(client),
        description: descriptionOf(details || undefined, options, project),
        from_checkout: options.here ? repository?.here : undefined,
      },
    });
    if (repository && !options.here) warnOfLocalWork(repository, task, options);
    if (options.json) return await reportAsJson(client, task, options);
    task.warnings?.forEach(warn);
    using interruption = catchInterruption();
    if (task.tries) return await showTries(client, task, options, interruption.signal);
    printOpening(task, project.name);
    return options.detach || options.paused
      ? await printNext(task)
      : await show(client, task, interruption.signal);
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

/** People expect the agent to see what they see. */
function warnOfLocalWork({ branch, dirty }: Repository, task: Task, options: Options): void {
  const { id, base_branch } = task;
  if (
    branch && branch !== base_branch && !options.baseBranch && !options.githubPull && !options.after
  ) {
    warn(
      `you are on ${branch}, but the task starts from ${base_branch}; if that is wrong, run ` +
        `\`vincent task cancel ${id}\` and start again with --base-branch ${branch}, or --here`,
    );
  }
  if (dirty) {
    warn(
      `the task starts from ${base_branch} as committed, without your local changes; --here takes them along`,
    );
  }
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

/** Their output would interleave, so each is told of as it comes to rest. */
async function showTries(client: Client, task: Task, options: Options, signal: AbortSignal) {
  const { id, title, tries } = task;
  stdout.line(paint.bold(tasksNamed(tries!.ids)), `  ${title}`);
  const compare = `Compare them with: vincent task compare ${id}`;
  if (options.detach || options.paused) return stdout.line(compare);
  try {
    const rested = await Promise.all(tries!.ids.map(async (each) => {
      const [rested] = await waitFor(client, [each], { signal });
      stdout.line(stateLine(rested!));
      return rested!;
    }));
    stdout.line();
    await printTries(await client.call("task_compare", { id }));
    return exitCodeOfTries(rested);
  } catch (error) {
    if (!signal.aborted) throw error;
    stdout.lines(["", paint.bold("the tries keep running"), compare]);
    return EXIT.interrupted;
  }
}

async function reportAsJson(client: Client, task: Task, options: Options): Promise<number | void> {
  if (options.detach || options.paused) return printTask(options, task);
  task.warnings?.forEach(warn);
  const rested = await waitFor(client, task.tries?.ids ?? [task.id]);
  const { id, tries } = task;
  printJson(tries ? await client.call("task_compare", { id }) : detailJson(rested[0]!));
  return tries ? exitCodeOfTries(rested) : exitCode(rested);
}

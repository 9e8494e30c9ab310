import { conflict } from "../../base/errors.ts";
import { shellWord } from "../../base/text.ts";
import type { Client } from "../../client/client.ts";
import { connect } from "../../client/discovery.ts";
import { dirsEnvironment } from "../../config/dirs.ts";
import type { TaskDetail } from "../../contract/tasks/tasks.ts";
import { joined } from "../../display/format.ts";
import { reasonWords, statePhrase } from "../../display/states.ts";
import { align } from "../../display/table.ts";
import { landedLine } from "../../display/task/landing.ts";
import { patchPainter } from "../../display/task/patch.ts";
import { stdout } from "../../display/terminal.ts";
import { paint, type Text } from "../../display/text.ts";
import type { TaskState } from "../../task/states.ts";
import { EXIT } from "../command.ts";
import { catchInterruption } from "../live/interruption.ts";
import { printOpening } from "../live/summary.ts";
import { LiveView } from "../live/view.ts";
import { waitingFor } from "../task/attention.ts";
import { DemoInstallation, SCRIPTED_AGENT } from "./installation.ts";

export interface DemoOptions {
  agent?: string;
  keep?: boolean;
}

const JOB = { title: "Fix the leap year check", workflow: "fix-and-review" };
/** Long enough to read along. A pipe has no need to. */
const READING_PAUSE_SECONDS = 0.5;

export async function runDemo({ agent, keep = false }: DemoOptions): Promise<number> {
  using interruption = catchInterruption();
  await using installation = new DemoInstallation({ keep });
  stdout.lines(introduction(agent));
  try {
    await installation.setUp(stdout.isTerminal ? READING_PAUSE_SECONDS : 0);
    interruption.signal.throwIfAborted();
    await play(
      connect(installation.dirs, "none"),
      installation.repo,
      agent ?? SCRIPTED_AGENT,
      interruption.signal,
    );
    stdout.lines(await farewell());
    return EXIT.ok;
  } catch (error) {
    if (!interruption.signal.aborted) throw error;
    stdout.lines(["", paint.dim("Interrupted; cleaning up.")]);
    return EXIT.interrupted;
  } finally {
    if (keep) stdout.lines(keptFiles(installation));
  }
}

function introduction(agent: string | undefined): Text[] {
  return [
    [paint.bold("vincent demo"), ": one task from start to finish, in a throwaway repository."],
    paint.dim(
      agent
        ? `The agent is your real ${agent}, running full-auto.`
        : "The agent is a small script, not a model. Everything else is real.",
    ),
    "",
  ];
}

async function play(client: Client, path: string, agent: string, signal: AbortSignal) {
  const project = await client.call("project_create", { body: { path } });
  const task = await client.call("task_create", {
    body: { project_id: project.id, agent, ...JOB },
  });
  const { id } = task;
  stdout.line(typed(`do "${JOB.title}" --workflow ${JOB.workflow}`));
  printOpening(task, project.name);
  const view = new LiveView(client, id);

  const gated = expect("awaiting_gate", await view.follow(signal));
  stdout.lines([...waitingFor(gated).map((line) => ["  ", line]), [
    "  ",
    typed(`task approve ${id}`),
  ]]);
  await client.call("task_approve", { id });
  expect("done", await view.follow(signal));

  const patch = await client.text(await client.send("task_diff", { id }));
  stdout.lines(["", paint.bold(`task ${id} is `, paint.green("done")), ""]);
  stdout.lines([typed(`task diff ${id}`), ...patch.trimEnd().split("\n").map(patchPainter())]);

  stdout.lines(["", typed(`task land ${id}`)]);
  await client.call("task_land", { id });
  const landed = await view.follow(signal);
  if (!landed.landed_sha) {
    throw conflict("the demo's task did not land", { hint: landed.land_failure?.detail });
  }
  stdout.lines(["", landedLine(landed)]);
}

/** The command with which a person would do what the demo does next. */
function typed(command: string): Text {
  return [paint.dim("$ "), paint.bold(`vincent ${command}`)];
}

function expect(state: TaskState, task: TaskDetail): TaskDetail {
  if (task.state === state) return task;
  const standing = joined(": ", statePhrase(task.state), reasonWords(task.block_reason));
  throw conflict(`the demo's task is ${standing}`, { hint: task.block_detail ?? undefined });
}

async function farewell(): Promise<Text[]> {
  const commands = [
    ['do "fix the failing test"', "in your repository, with your agent"],
    ["--help", "everything else"],
  ].map(([command, purpose]) => [paint.cyan(`  vincent ${command}`), paint.dim(purpose)]);
  return ["", paint.bold("Next:"), ...await align(commands)];
}

function keptFiles({ root, dirs }: DemoInstallation): Text[] {
  const settings = Object.entries(dirsEnvironment(dirs));
  return [
    "",
    `Kept in ${root}. To look around:`,
    ...settings.map(([name, dir]) => paint.cyan(`  export ${name}=${shellWord(dir)}`)),
    paint.cyan("  vincent daemon start && vincent task show 1"),
  ];
}

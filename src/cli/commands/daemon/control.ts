import type { Command } from "commander";
import { notFound } from "../../../base/errors.ts";
import { delay } from "../../../base/timer.ts";
import { BUILD, isNewer } from "../../../base/version.ts";
import { findDaemon, type FoundDaemon } from "../../../client/discovery.ts";
import { paths, resolveDirs } from "../../../config/dirs.ts";
import { generalEnvironment } from "../../../config/general-environment.ts";
import {
  discoveryFault,
  isDaemonLockHeld,
  readDaemonInfo,
  readRunToken,
} from "../../../config/presence.ts";
import { localTime } from "../../../display/format.ts";
import { stdout } from "../../../display/terminal.ts";
import { oneLine } from "../../../display/text.ts";
import { readLogEnd, readLogSince } from "../../../maintenance/log-file.ts";
import { userEnvironment } from "../../../process/self.ts";
import { type CliCommand, POWERS } from "../../command.ts";
import { ensureDaemon } from "../../daemon/start.ts";
import { type Running, stopDaemon, type Stopped } from "../../daemon/stop.ts";
import { count } from "../../input/values.ts";
import { JSON_FLAG, type JsonOption, printResult } from "../../output/messages.ts";

export const start = {
  summary: "Start the daemon in the background",
  needs: POWERS,
  declare: (command) => command.option(...JSON_FLAG),
  async run(options: JsonOption) {
    const { daemon: { pid, port }, child } = await ensureDaemon(resolveDirs(), userEnvironment());
    const line = `daemon ${child ? "started" : "already running"} (pid ${pid}, port ${port})`;
    printResult(options, { started: child !== undefined, pid, port }, line);
  },
} satisfies CliCommand;

interface StopOptions extends JsonOption {
  force?: boolean;
  drain?: boolean;
}

function withStopOptions(command: Command): Command {
  return command
    .option("--drain", "begin nothing more, and wait for running steps to end")
    .option("--force", "kill it if it does not stop")
    .option(...JSON_FLAG);
}

/** Names what it interrupts or waits for, as soon as it knows. */
async function stopAndTell({ force, drain, json }: StopOptions) {
  let running: Running | undefined;
  const stopped = await stopDaemon(resolveDirs(), {
    force,
    drain,
    onRunning(all) {
      running = all;
      for (const { owner, id, title, step } of json ? [] : all) {
        stdout.line(
          `${drain ? "waiting for" : "interrupting"} ${owner} ${id} (${step}): ${oneLine(title)}`,
        );
      }
    },
  });
  return { ...stopped, running };
}

export const stop = {
  summary: "Stop the daemon",
  details: "Running steps are interrupted, and start again with the next daemon.",
  personOnly: true,
  needs: ["net", "run"],
  declare: withStopOptions,
  async run(options: StopOptions) {
    const stopped = await stopAndTell(options);
    printResult(options, stopped, describe(stopped));
  },
} satisfies CliCommand;

export const restart = {
  summary: "Stop the daemon and start it again, as after an update",
  details: "One that runs as a service is started by its service manager.",
  personOnly: true,
  needs: POWERS,
  declare: withStopOptions,
  async run(options: StopOptions) {
    const { restartIfService } = await import("../../daemon/service.ts");
    const [dirs, own] = [resolveDirs(), userEnvironment()];
    // No more than it had, or the project that we are in would reach every other.
    const had = Object.entries(own).filter(([name]) =>
      readDaemonInfo(dirs)?.variables?.includes(name)
    );
    await restartIfService(() => stopAndTell(options));
    const env = { ...generalEnvironment(own), ...Object.fromEntries(had) };
    const { daemon: { pid, port } } = await ensureDaemon(dirs, env);
    printResult(
      options,
      { started: true, pid, port },
      `daemon restarted (pid ${pid}, port ${port})`,
    );
  },
} satisfies CliCommand;

function describe(stopped: Stopped): string {
  if (stopped.result === "killed") return `daemon killed (pid ${stopped.pid})`;
  return stopped.result === "stopped" ? "daemon stopped" : "daemon is not running";
}

export const status = {
  summary: "Tell whether the daemon is running",
  details: "Exits 0 if it is, 1 if it is not, and 2 if it holds its lock but does not answer.",
  declare: (command) => command.option(...JSON_FLAG),
  async run(options: JsonOption) {
    const dirs = resolveDirs();
    const info = readDaemonInfo(dirs);
    if (!isDaemonLockHeld(dirs)) {
      const stale = info ? ` (stale daemon.json from pid ${info.pid})` : "";
      const json = { status: "not_running", stale: info !== undefined };
      printResult(options, json, `daemon is not running${stale}`);
      return 1;
    }
    const daemon = await findDaemon(dirs);
    if (daemon) return reportRunning(options, daemon);
    const fault = discoveryFault(dirs);
    printResult(
      options,
      { status: "unresponsive", ...info, variables: undefined, error: fault?.message },
      `daemon is unresponsive${info ? ` (pid ${info.pid}, port ${info.port})` : ""}`,
      fault?.message,
      fault?.hint ??
        "It holds its lock but does not answer. End it with: vincent daemon stop --force",
    );
    return 2;
  },
} satisfies CliCommand;

function reportRunning(options: JsonOption, { pid, port, version, started_at }: FoundDaemon) {
  const started = localTime(started_at);
  printResult(
    options,
    { status: "running", pid, port, version, started_at },
    `daemon is running (pid ${pid}, port ${port}, version ${version}, started ${started})`,
    isNewer(BUILD.version, version) &&
      `This program is newer (${BUILD.version}). Restart with: vincent daemon restart`,
  );
}

const POLL_MS = 2_000;

export const logs = {
  summary: "Print the end of the daemon's log",
  details: "It reads the file, so it works whether or not the daemon runs.",
  needs: [],
  declare: (command) =>
    command
      .option("-n, --lines <n>", "how many lines", count, 500)
      .option("-f, --follow", "go on printing what is logged, until interrupted"),
  async run({ lines, follow }: { lines: number; follow?: boolean }) {
    const path = paths(resolveDirs()).logFile;
    let read = readLogEnd(path, lines);
    if (!read && readRunToken(resolveDirs()) !== undefined) {
      throw notFound("an agent's sandbox hides the daemon's log", { hint: "Ask the user for it." });
    }
    if (!read) {
      throw notFound(`there is no log at ${path}`, {
        hint: "A daemon writes it. Start one with: vincent daemon start",
      });
    }
    stdout.lines(read.lines);
    while (follow) {
      await delay(POLL_MS);
      read = readLogSince(path, read.position);
      stdout.lines(read.lines);
    }
  },
} satisfies CliCommand;

import { conflict, VincentError } from "../../base/errors.ts";
import { delay } from "../../base/timer.ts";
import { connect } from "../../client/discovery.ts";
import { type Dirs, paths } from "../../config/dirs.ts";
import {
  type DaemonInfo,
  discoveryFault,
  isDaemonLockHeld,
  readDaemonInfo,
} from "../../config/presence.ts";
import type { Output } from "../../contract/operations.ts";
import { system } from "../../process/system/current.ts";

/** A step that is told to end gets 15 s of this before it is killed. */
const STOP_MS = 30_000;
/** A daemon that has just taken the lock does not listen yet. */
const ANSWER_MS = 5_000;
const POLL_MS = 25;

export type Stopped = { result: "not_running" | "stopped" } | { result: "killed"; pid: number };

export type Running = NonNullable<Output<"daemon_stop">["running"]>;

interface Stopping {
  /** Kills one that will not stop. */
  force?: boolean;
  /** Lets running steps end first, however long they take. */
  drain?: boolean;
  onRunning?(running: Running): void;
}

/** Stops the daemon and waits for its lock. */
export async function stopDaemon(
  dirs: Dirs,
  { force, drain, onRunning }: Stopping = {},
): Promise<Stopped> {
  if (!isDaemonLockHeld(dirs)) return { result: "not_running" };
  const isGone = () => !isDaemonLockHeld(dirs);
  const asked = await within(
    ANSWER_MS,
    async () => isGone() || await requestStop(dirs, { drain, onRunning }),
  );
  if (asked && await within(drain ? Infinity : STOP_MS, isGone)) return { result: "stopped" };

  const problem = asked ? `did not stop within ${STOP_MS / 1000}s` : "does not answer";
  const info = readDaemonInfo(dirs);
  if (!info) {
    throw discoveryFault(dirs) ?? conflict(`the daemon ${problem}, and has not recorded its pid`);
  }
  const { pid } = info;
  if (!force) {
    throw conflict(`the daemon (pid ${pid}) ${problem}`, {
      hint: "Kill it with: vincent daemon stop --force",
    });
  }
  if (!await isTheDaemon(dirs, info)) {
    if (isGone()) return { result: "stopped" };
    throw await unproved(dirs, pid);
  }
  Deno.kill(pid, "SIGKILL");
  if (!await within(ANSWER_MS, isGone)) throw conflict(`killed pid ${pid}, but the lock is held`);
  return { result: "killed", pid };
}

/** The file may be a crashed daemon's, whose pid has gone to another program since. */
async function isTheDaemon(dirs: Dirs, { pid, identity }: DaemonInfo): Promise<boolean> {
  if (identity) return await system.identify(pid) === identity;
  return (await system.lockHolders(paths(dirs).lock)).includes(pid);
}

async function unproved(dirs: Dirs, pid: number): Promise<Error> {
  const { lock, daemonInfo } = paths(dirs);
  const holders = await system.lockHolders(lock);
  return conflict(
    `killed nothing: cannot prove that pid ${pid}, named in ${daemonInfo}, is the daemon`,
    {
      hint: holders.length > 0
        ? `${lock} is held by pid ${holders.join(", ")}. See what that is, and end it yourself.`
        : `Find the process that holds ${lock}, and end it yourself.`,
    },
  );
}

async function requestStop(dirs: Dirs, { drain, onRunning }: Stopping): Promise<boolean> {
  const call = { body: { drain }, signal: AbortSignal.timeout(2 * ANSWER_MS) };
  const answer = await connect(dirs).call("daemon_stop", call).catch((error) => {
    if (error instanceof VincentError && error.code === "validation_failed") {
      throw conflict("the running daemon is too old to drain", {
        hint: "Stop it without --drain.",
      });
    }
  });
  if (answer?.running) onRunning?.(answer.running);
  return answer !== undefined;
}

export async function within(
  ms: number,
  holds: () => boolean | Promise<boolean>,
): Promise<boolean> {
  for (const deadline = Date.now() + ms; Date.now() < deadline; await delay(POLL_MS)) {
    if (await holds()) return true;
  }
  return false;
}

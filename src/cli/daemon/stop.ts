import { conflict } from "../../base/errors.ts";
import { delay } from "../../base/timer.ts";
import { connect } from "../../client/discovery.ts";
import { type Dirs, paths } from "../../config/dirs.ts";
import {
  type DaemonInfo,
  discoveryFault,
  isDaemonLockHeld,
  readDaemonInfo,
} from "../../config/presence.ts";
import { system } from "../../process/system/current.ts";

/** Steps get 15 s of this to end by themselves. */
const STOP_MS = 30_000;
/** A daemon that has just taken the lock does not listen yet. */
const ANSWER_MS = 5_000;
const POLL_MS = 25;

export type Stopped = { result: "not_running" | "stopped" } | { result: "killed"; pid: number };

/** Stops the daemon and waits for its lock. With `force`, kills one that will not stop. */
export async function stopDaemon(dirs: Dirs, force: boolean): Promise<Stopped> {
  if (!isDaemonLockHeld(dirs)) return { result: "not_running" };
  const isGone = () => !isDaemonLockHeld(dirs);
  const asked = await within(ANSWER_MS, async () => isGone() || await requestStop(dirs));
  if (asked && await within(STOP_MS, isGone)) return { result: "stopped" };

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

function requestStop(dirs: Dirs): Promise<boolean> {
  return connect(dirs).call("daemon_stop", { signal: AbortSignal.timeout(2 * ANSWER_MS) })
    .then(() => true, () => false);
}

async function within(ms: number, holds: () => boolean | Promise<boolean>): Promise<boolean> {
  for (const deadline = Date.now() + ms; Date.now() < deadline; await delay(POLL_MS)) {
    if (await holds()) return true;
  }
  return false;
}

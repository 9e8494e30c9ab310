import { generalEnvironment } from "../../config/general-environment.ts";
import { conflict } from "../../base/errors.ts";
import { lastLines } from "../../base/text.ts";
import { delay } from "../../base/timer.ts";
import { findDaemon, type FoundDaemon } from "../../client/discovery.ts";
import { type Dirs, dirsEnvironment, paths } from "../../config/dirs.ts";
import { discoveryFault, isDaemonLockHeld } from "../../config/presence.ts";
import { detach, type Detached } from "../../process/detach.ts";
import { selfCommand, userEnvironment } from "../../process/self.ts";

/** On Windows a start waits for PowerShell, and for a virus scanner to read the program. */
const PATIENCE_MS = Deno.build.os === "windows" ? 60_000 : 10_000;
const POLL_MS = 25;

interface Started {
  daemon: FoundDaemon;
  /** Absent if the daemon was running already. */
  child?: Detached;
}

/**
 * Makes sure that a daemon answers, starting a detached one if none does. That will serve every
 * project, so by default it gets nothing of the one that we are in.
 */
export async function ensureDaemon(
  dirs: Dirs,
  env = generalEnvironment(userEnvironment()),
): Promise<Started> {
  const logged = readLog(dirs).length;
  const failure = (message: string) => conflict(message, { hint: logTail(dirs, logged) });
  let child: Detached | undefined;
  let exitCode: number | undefined;
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await delay(POLL_MS)) {
    const daemon = await findDaemon(dirs);
    if (daemon) {
      const isOurs = child?.pid ? child.pid === daemon.pid : exitCode === undefined;
      return { daemon, child: isOurs ? child : undefined };
    }
    // Whoever holds the lock is starting or stopping: either way, waiting settles it.
    if ((child && exitCode === undefined) || isDaemonLockHeld(dirs)) continue;
    if (child) throw failure(`the daemon could not start (exit code ${exitCode})`);
    child = await spawn(dirs, env);
    child.exited.then((code) => exitCode = code);
  }
  throw discoveryFault(dirs) ?? failure(`the daemon did not answer within ${PATIENCE_MS / 1000}s`);
}

function spawn(dirs: Dirs, env: Record<string, string>): Promise<Detached> {
  const self = selfCommand(["daemon"]);
  return detach(self.argv, { ...env, ...self.env, ...dirsEnvironment(dirs) });
}

function readLog(dirs: Dirs): string {
  try {
    return Deno.readTextFileSync(paths(dirs).logFile);
  } catch {
    return "";
  }
}

function logTail(dirs: Dirs, alreadyLogged: number): string {
  const log = readLog(dirs);
  const fresh = log.length < alreadyLogged ? log : log.slice(alreadyLogged);
  return fresh
    ? `The end of ${paths(dirs).logFile}:\n${lastLines(fresh, 20)}`
    : "It logged nothing. To see why, run it in the foreground: vincent daemon";
}

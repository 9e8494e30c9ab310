import { conflict, messageOf, type VincentError } from "../base/errors.ts";
import { unlessNotFound } from "../disk/absent.ts";
import { type Dirs, paths } from "./dirs.ts";

const LOOPBACK = /^(127(\.\d{1,3}){3}|\[::1\])$/;

/** What a daemon publishes once it listens. After a crash it is stale and proves nothing. */
export interface DaemonInfo {
  /** Absent for 127.0.0.1. An IPv6 address is in brackets. */
  host?: string;
  port: number;
  pid: number;
  /** Tells the daemon from a later holder of its pid. */
  identity?: string;
  started_at: string;
  /** The names in its environment, which tell a restart what else to pass on. */
  variables?: string[];
}

/** Undefined if it is absent or unusable; `discoveryFault` tells which. */
export function readDaemonInfo(dirs: Dirs): DaemonInfo | undefined {
  try {
    return loadDaemonInfo(dirs);
  } catch {
    return undefined;
  }
}

/** Why a daemon that may well be running cannot be found, if the fault is its `daemon.json`. */
export function discoveryFault(dirs: Dirs): VincentError | undefined {
  try {
    loadDaemonInfo(dirs);
  } catch (cause) {
    // With no daemon the file means nothing, and the next one replaces it.
    if (!mayBeRunning(dirs)) return undefined;
    return conflict(`cannot read ${paths(dirs).daemonInfo}: ${messageOf(cause)}`, {
      hint: "It says where the daemon listens. Let your user read it or, if it is damaged, " +
        "end the daemon's process and start another.",
      cause,
    });
  }
}

function loadDaemonInfo(dirs: Dirs): DaemonInfo | undefined {
  const text = unlessNotFound(() => Deno.readTextFileSync(paths(dirs).daemonInfo));
  if (text === undefined) return undefined;
  const info = JSON.parse(text) ?? {};
  // Clients send the token to this address.
  const isLocal = info.host === undefined || LOOPBACK.test(info.host);
  if (isLocal && Number.isInteger(info.port) && Number.isInteger(info.pid)) return info;
  throw new Error("it does not name a pid and a loopback port");
}

function mayBeRunning(dirs: Dirs): boolean {
  try {
    return isDaemonLockHeld(dirs);
  } catch {
    return true;
  }
}

export function readToken(dirs: Dirs): string | undefined {
  return unlessNotFound(() => Deno.readTextFileSync(paths(dirs).token))?.trim() || undefined;
}

/** The variables by which an agent's `vincent` calls this installation's daemon as that agent. */
export function runTokenEnvironment({ data }: Dirs, token: string): Record<string, string> {
  // Some agent CLIs keep a variable from their commands if it has a name such as `…_TOKEN`.
  return { VINCENT_RUN: token, VINCENT_RUN_DATA_DIR: Deno.realPathSync(data) };
}

/** Set if this process is an agent's, and of this installation: a test suite may have its own. */
export function readRunToken({ data }: Dirs): string | undefined {
  const issuer = Deno.env.get("VINCENT_RUN_DATA_DIR");
  const isOurs = issuer && issuer === unlessNotFound(() => Deno.realPathSync(data));
  return isOurs ? Deno.env.get("VINCENT_RUN") ?? "" : undefined;
}

/** The one sure sign that a daemon runs. The probe's lock is shared, so probes do not see each other. */
export function isDaemonLockHeld(dirs: Dirs): boolean {
  using file = unlessNotFound(() => Deno.openSync(paths(dirs).lock));
  return file !== undefined && !file.tryLockSync(false);
}

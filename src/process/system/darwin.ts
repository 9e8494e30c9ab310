import { MARKER_VARIABLE } from "../marker.ts";
import {
  parsePids,
  posixSignal,
  posixToolOutput,
  type ProcessInfo,
  type System,
} from "./system.ts";

/** One option each, since by POSIX all that follows a "=" is that column's heading. */
const COLUMNS = ["pid", "ppid", "pgid", "stat", "lstart", "command"]
  .flatMap((column) => ["-o", `${column}=`]);
const ROW = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(\S+)\s+(\w{3} \w{3} +\d+ [\d:]{8} \d{4})(.*)$/;
/** `ps -E` prints the environment after the arguments, so the last match is the real one. */
const MARKER = new RegExp(`^.* ${MARKER_VARIABLE}=(\\S+)`);

/**
 * An identity is the start time in whole seconds: `ps` shows no more, and the kernel's microseconds
 * take FFI. As pids are given out in turn, all 99,999 would have to pass in a second to fool it.
 */
export const darwin: System = {
  list: async () =>
    parsePs(await posixToolOutput("/bin/ps", ["-axEww", ...COLUMNS], { mustPrint: true })),

  async identify(pid) {
    return parsePs(await posixToolOutput("/bin/ps", ["-p", String(pid), ...COLUMNS]))[0]?.identity;
  },

  // Those that have it open, which is all that `lsof` can tell here.
  lockHolders: async (path) =>
    parsePids(await posixToolOutput("/usr/sbin/lsof", ["-t", "--", path])),

  signal: posixSignal,
};

export function parsePs(text: string): ProcessInfo[] {
  return text.split("\n").flatMap((line) => {
    const [, pid, parent, group, state, started, command = ""] = ROW.exec(line) ?? [];
    if (!state || state.startsWith("Z")) return [];
    const startedAt = Date.parse(`${started} UTC`);
    return {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      identity: String(startedAt),
      startedAt,
      marker: MARKER.exec(command)?.[1],
    };
  });
}

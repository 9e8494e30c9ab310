import { MARKER_VARIABLE } from "../marker.ts";
import {
  parsePids,
  posixSignal,
  posixToolOutput,
  type ProcessInfo,
  type System,
} from "./system.ts";

const BOOT_ID = "/proc/sys/kernel/random/boot_id";
/** The kernel reports times in hundredths of a second, whatever its own tick. */
const TICK_MS = 10;

// Deno refuses to read /proc unless it holds every permission, so children do the reading.
// Records end in NUL, since a process's name may hold any other byte.
const SCAN = `cd /proc || exit
read -r boot < ${BOOT_ID}
printf '%s %s\\0' "$boot" "$(grep '^btime ' stat)"
grep -aszH '' [0-9]*/stat
grep -aszH '^${MARKER_VARIABLE}=' [0-9]*/environ`;

/** Argument: a file. A reader of /proc/locks misses lines while other locks come and go. */
const LOCK_HOLDERS = `cd /proc || exit
grep -rls '^lock:.*FLOCK.*WRITE' [0-9]*/fdinfo | while IFS=/ read -r pid _ fd; do
  [ "$pid/fd/$fd" -ef "$1" ] && echo "$pid"
done`;

export const linux: System = {
  list: async () => parseScan(await posixToolOutput("/bin/sh", ["-c", SCAN])),

  async identify(pid) {
    const text = await posixToolOutput("cat", [BOOT_ID, `/proc/${pid}/stat`]);
    const split = text.indexOf("\n");
    return parseStat(text.slice(split + 1), { id: text.slice(0, split), time: 0 })?.identity;
  },

  lockHolders: async (path) =>
    parsePids(await posixToolOutput("/bin/sh", ["-c", LOCK_HOLDERS, "sh", path])),

  signal: posixSignal,
};

export function parseScan(text: string): ProcessInfo[] {
  const [header = "", ...records] = text.split("\0");
  const [id = "", , seconds] = header.split(" ");
  const boot = { id, time: Number(seconds) * 1000 };
  const processes = new Map<number, ProcessInfo>();
  for (const record of records) {
    const [, pid, file, body = ""] = /^(\d+)\/(stat|environ):(.*)$/s.exec(record) ?? [];
    const process = file === "stat" ? parseStat(body, boot) : processes.get(Number(pid));
    if (!process) continue;
    if (file === "environ") process.marker = body.slice(MARKER_VARIABLE.length + 1);
    processes.set(process.pid, process);
  }
  return [...processes.values()];
}

function parseStat(stat: string, boot: { id: string; time: number }): ProcessInfo | undefined {
  // The name, in parentheses, may itself hold spaces and parentheses.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const [state, parent, group] = fields;
  const startTicks = fields[19];
  if (startTicks === undefined || state === "Z" || state === "X") return undefined;
  return {
    pid: parseInt(stat),
    parent: Number(parent),
    group: Number(group),
    identity: `${startTicks}:${boot.id}`,
    startedAt: boot.time + Number(startTicks) * TICK_MS,
  };
}

import { fallsUnder } from "./marker.ts";
import { system } from "./system/current.ts";
import { endTree } from "./system/end.ts";
import { type ProcessInfo, UnreadableProcesses } from "./system/system.ts";

/** Nobody waits for an orphan's result, and the daemon's start waits for its end. */
const GRACE = 2_000;
const START_TOLERANCE = 5_000;
/** Windows tells the time of a start exactly, and gives a pid out again within seconds. */
const WINDOWS_START_TOLERANCE = 250;

/** What is stored about a spawn, from which its processes can be found again. */
export interface Trace {
  marker: string;
  pid?: number | null;
  identity?: string | null;
  /** Epoch milliseconds. */
  spawnedAt?: number | null;
  /** The last time at which the pid is known to have been nobody else's. */
  heldUntil?: number | null;
  /** Whoever has its pid now is another. */
  hasExited?: boolean;
}

/** Programs that have exited, and may have left something running. */
let exited: Trace[] = [];

/** Opaque text that no later holder of this pid will share; null if it cannot be had. */
export async function identify(pid: number): Promise<string | null> {
  return await system.identify(pid).catch(() => undefined) ?? null;
}

/** Has `endLeftovers` look for what this program started, which has just exited. */
export function noteExit(trace: { marker: string; pid: number; spawnedAt: number }): void {
  exited.push({ ...trace, heldUntil: Date.now(), hasExited: true });
}

/** Ends what an earlier daemon left running. Whatever cannot be proved ours is left alone. */
export async function endOrphans(
  traces: readonly Trace[],
  options: { outwaitMs?: number } = {},
): Promise<void> {
  if (traces.length === 0) return;
  await endTree(
    (process, table) =>
      traces.some((trace) => proves(trace, process) || wasLeftBy(trace, process, table)),
    { ...options, graceMs: GRACE },
  );
}

/**
 * Ends the background processes that finished programs left behind. False if the system does not
 * show them, which the daemon reports as it starts, and which must not stop all work.
 */
export async function endLeftovers(owners: readonly (string | Trace)[]): Promise<boolean> {
  const traces = owners.map((owner) => typeof owner === "string" ? { marker: owner } : owner);
  const own = new Set(exited.filter((e) => traces.some((t) => fallsUnder(e.marker, t.marker))));
  try {
    await endOrphans([...traces, ...own]);
  } catch (error) {
    if (error instanceof UnreadableProcesses) return false;
    throw error;
  }
  exited = exited.filter((trace) => !own.has(trace));
  return true;
}

function proves(trace: Trace, process: ProcessInfo): boolean {
  if (process.marker && fallsUnder(process.marker, trace.marker)) return true;
  if (process.pid !== trace.pid || trace.hasExited) return false;
  if (trace.identity) return process.identity === trace.identity;
  return !!trace.spawnedAt && Math.abs(process.startedAt - trace.spawnedAt) <= START_TOLERANCE;
}

/**
 * For a process that shows no marker: none does on Windows, nor a system program on macOS. It names
 * the program as its group or, on Windows, its parent, and began while that pid was the program's.
 */
export function wasLeftBy(
  { pid, spawnedAt, heldUntil }: Trace,
  { group, parent, startedAt }: ProcessInfo,
  table: readonly ProcessInfo[],
): boolean {
  if (!pid || !spawnedAt || !heldUntil || (group ?? parent) !== pid) return false;
  const tolerance = group === undefined ? WINDOWS_START_TOLERANCE : START_TOLERANCE;
  if (startedAt < spawnedAt - tolerance || startedAt > heldUntil) return false;
  // While its starter lives, who that is decides.
  return !table.some((other) => other.pid === pid && other.startedAt <= startedAt);
}

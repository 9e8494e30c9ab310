import { delay } from "../../base/timer.ts";
import { processTable, system } from "./current.ts";
import type { ProcessInfo, Signal } from "./system.ts";
import { findTree, type Tree } from "./tree.ts";

/** A process that outlasts SIGKILL this long is stuck in the kernel, or another user's. */
const KILL_PATIENCE = 5_000;
const FIRST_POLL = 5;
const SLOWEST_POLL = 200;

type IsOurs = (process: ProcessInfo, table: readonly ProcessInfo[]) => boolean;

interface Patience {
  /** Time to finish unasked. */
  outwaitMs?: number;
  /** Time from SIGTERM to SIGKILL. */
  graceMs: number;
}

/** Ends the processes that `isOurs` vouches for and all their descendants, and waits for that. */
export async function endTree(
  isOurs: IsOurs,
  { outwaitMs = 0, graceMs }: Patience,
): Promise<void> {
  const scan = tracker(isOurs);
  if (outwaitMs > 0 && await watch(scan, outwaitMs, () => {})) return;

  let asked = new Set<number>();
  const gone = await watch(scan, graceMs, async (tree) => {
    // Newcomers may be the clean-up of a process that was asked to end; they wait until it has.
    if (tree.members.some(({ pid }) => asked.has(pid))) return;
    asked = new Set(tree.members.map(({ pid }) => pid));
    await signalTree(tree, "SIGTERM");
  });
  if (!gone) await watch(scan, KILL_PATIENCE, (tree) => signalTree(tree, "SIGKILL"));
}

/** Remembers members between scans, since a parent's death erases the link that proved them. */
function tracker(isOurs: IsOurs): () => Promise<Tree> {
  const seen = new Map<number, string>();
  let groups = new Set<number | undefined>();
  return async () => {
    const table = await processTable();
    // A group outlives its leader. If its id were given out again, a new leader would show.
    for (const { pid } of table) groups.delete(pid);
    const isMember = (process: ProcessInfo) =>
      seen.get(process.pid) === process.identity || groups.has(process.group) ||
      isOurs(process, table);
    const tree = findTree(table, isMember, Deno.pid);
    groups = new Set(tree.groups);
    for (const { pid, identity } of tree.members) seen.set(pid, identity);
    return tree;
  };
}

/** Shows `act` the tree until it is empty (true) or the time is up (false). */
async function watch(
  scan: () => Promise<Tree>,
  ms: number,
  act: (tree: Tree) => void | Promise<void>,
): Promise<boolean> {
  const deadline = performance.now() + ms;
  for (let pause = FIRST_POLL;; pause = Math.min(pause * 2, SLOWEST_POLL)) {
    const tree = await scan();
    if (tree.members.length === 0) return true;
    await act(tree);
    const left = deadline - performance.now();
    if (left <= 0) return false;
    await delay(Math.min(pause, left));
  }
}

/** By group where possible, which also reaches a child forked since the scan. */
async function signalTree({ members, groups }: Tree, signal: Signal): Promise<void> {
  const strays = members.filter(({ group }) => group === undefined || !groups.has(group));
  const targets = [...[...groups].map((group) => -group), ...strays.map(({ pid }) => pid)];
  await Promise.all(targets.map((target) => system.signal(target, signal)));
}

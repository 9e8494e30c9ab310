import { conflict } from "../../base/errors.ts";
import { statOf } from "../../disk/lookup.ts";
import type { Store } from "../../store/store.ts";
import type { Workspace } from "../../store/workspaces.ts";
import { isSettled } from "../../task/states.ts";

const BLOCK = 10;
/** Above the ports that tools favour, and below those that systems hand out by themselves. */
const FIRST = 20_000;
const BLOCKS = 1_200;

/**
 * Gives a workspace ten ports, unless it has them. They stay its own until it is removed, as a setup
 * may write them into its files; only when none are left does a settled task lose them.
 */
export function reservePorts(store: Store, { id }: Workspace): void {
  if (store.workspaces.get(id)!.port !== null) return;
  const taken = new Set(store.workspaces.ports());
  // Not from the start, where another installation on this machine would be looking too.
  const start = Math.floor(Math.random() * BLOCKS);
  const blocks = Array.from({ length: BLOCKS }, (_, n) => FIRST + (start + n) % BLOCKS * BLOCK);
  const port = blocks.find((block) => !taken.has(block) && isFree(block)) ?? takeUnneeded(store);
  if (port === undefined) {
    const range = `from ${FIRST} to ${FIRST + BLOCKS * BLOCK - 1}`;
    throw conflict(`no ${BLOCK} ports in a row are free ${range}`, {
      hint: "Finish or cancel some tasks, or end what listens there",
    });
  }
  store.workspaces.update(id, { port });
}

function takeUnneeded({ workspaces, tasks }: Store): number | undefined {
  const holders = workspaces.onDisk().filter(({ port }) => port !== null);
  const gone = holders.filter(({ path }) => !statOf(path));
  const idle = holders.filter(({ kind, task_id }) =>
    kind === "task" && isSettled(tasks.get(task_id!)!.state)
  );
  const loser = [...gone, ...idle].find(({ port }) => isFree(port!));
  if (loser) workspaces.update(loser.id, { port: null });
  return loser?.port ?? undefined;
}

function isFree(first: number): boolean {
  const ports = Array.from({ length: BLOCK }, (_, n) => first + n);
  return ports.every((port) => !isInUse("127.0.0.1", port) && !isInUse("[::1]", port));
}

function isInUse(hostname: string, port: number): boolean {
  try {
    Deno.listen({ hostname, port }).close();
    return false;
  } catch (error) {
    // Windows refuses a reserved port. Any other error is a machine without that kind of address.
    return error instanceof Deno.errors.AddrInUse || error instanceof Deno.errors.PermissionDenied;
  }
}

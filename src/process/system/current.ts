import { messageOf } from "../../base/errors.ts";
import { darwin } from "./darwin.ts";
import { linux } from "./linux.ts";
import { type ProcessInfo, type System, UnreadableProcesses } from "./system.ts";
import { windows } from "./windows.ts";

const { os } = Deno.build;

export const system: System = os === "windows" ? windows : os === "darwin" ? darwin : linux;

let running: Promise<unknown> = Promise.resolve();
let next: Promise<ProcessInfo[]> | undefined;

/**
 * The process table, read no earlier than this call. Callers that overlap share one reading, so
 * ending a hundred trees costs little more than ending one.
 */
export function processTable(): Promise<ProcessInfo[]> {
  if (!next) {
    next = running.then(async () => {
      next = undefined;
      const table = await system.list().catch((cause) => {
        throw new UnreadableProcesses(messageOf(cause));
      });
      if (table.some(({ pid }) => pid === Deno.pid)) return table;
      throw new UnreadableProcesses("the list that the system gave lacks vincent itself");
    });
    running = next.catch(() => {});
  }
  return next;
}

import { after } from "../../base/timer.ts";
import type { Client } from "../../client/client.ts";
import { watch } from "../../client/watch.ts";
import type { TaskDetail } from "../../contract/tasks/tasks.ts";
import { warnIfDisconnected } from "../output/messages.ts";
import { isAtRest } from "./standing.ts";

const CHANGES = [
  "task.state_changed",
  "task.landed",
  "task.land_failed",
  "task.waits_changed",
  "task.measured",
  "task.check_changed",
  "task.edited",
  "task.deleted",
  "project.deleted",
];

/** The tasks once all are at rest, or as last seen when the time is up. */
export async function waitFor(
  client: Client,
  ids: number[],
  { timeout, signal: interrupted }: { timeout?: number; signal?: AbortSignal } = {},
): Promise<TaskDetail[]> {
  const expiry = new AbortController();
  const signal = AbortSignal.any([expiry.signal, ...interrupted ? [interrupted] : []]);
  const read = (id: number, signal?: AbortSignal) => client.call("task_get", { id, signal });
  const readAll = (signal?: AbortSignal) => Promise.all(ids.map((id) => read(id, signal)));
  let tasks = await readAll();
  if (tasks.every(isAtRest)) return tasks;

  using _timer = timeout === undefined ? undefined : after(timeout, () => expiry.abort());
  const onNotice = warnIfDisconnected;
  try {
    return await watch(client, { types: CHANGES, signal, onNotice }, async () => {
      // While one is busy the others do not matter, which keeps waiting for hundreds cheap.
      const busy = tasks.find((task) => !isAtRest(task))!;
      if (!isAtRest(await read(busy.id, signal))) return undefined;
      tasks = await readAll(signal);
      return tasks.every(isAtRest) ? tasks : undefined;
    });
  } catch (error) {
    if (!expiry.signal.aborted) throw error;
    return await readAll(AbortSignal.timeout(2_000)).catch(() => tasks);
  }
}

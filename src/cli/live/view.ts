import type { Client } from "../../client/client.ts";
import { watch } from "../../client/watch.ts";
import type { TaskDetail } from "../../contract/tasks/tasks.ts";
import { RunFeed } from "../../client/run-feed.ts";
import { activity } from "../../display/task/run-lines.ts";
import { stdout } from "../../display/terminal.ts";
import { paint } from "../../display/text.ts";
import { warnIfDisconnected } from "../output/messages.ts";
import { isAtRest } from "../task/standing.ts";

/** A retry or a loop's next step begins without an event. */
const LOOK_EVERY_MS = 500;

/** Prints a task as it runs. Events only say when to look. */
export class LiveView {
  readonly #client: Client;
  readonly #taskId: number;
  readonly #feed: RunFeed;

  /** Runs up to the id `afterRun` are left out. */
  constructor(client: Client, taskId: number, afterRun = 0) {
    this.#client = client;
    this.#taskId = taskId;
    this.#feed = new RunFeed(client, taskId, {
      print: (lines) => stdout.lines(lines),
      includes: ({ id }) => id > afterRun,
    });
  }

  /** Prints until the task has finished or needs a person. A later call goes on from there. */
  follow(signal: AbortSignal): Promise<TaskDetail> {
    const taskId = this.#taskId;
    const options = { taskId, everyMs: LOOK_EVERY_MS, onNotice: warnIfDisconnected, signal };
    return watch(this.#client, options, async () => {
      const task = await this.#client.call("task_get", { id: taskId, signal });
      await this.#feed.show(task, signal);
      if (isAtRest(task)) return task;
      // Before its first run, the newest warning is what it waits for, such as a slow remote.
      const cause = task.state === "running" && !task.steps?.length && task.warnings?.at(-1);
      stdout.transient(cause ? paint.dim(cause) : activity(task, Date.now()));
    });
  }
}

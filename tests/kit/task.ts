import assert from "node:assert/strict";
import { until } from "./wait.ts";

/** States that only a person ends. */
const RESTING = ["blocked", "awaiting_gate", "done", "aborted", "archived"];

export class TaskHandle {
  constructor(app, id) {
    this.app = app;
    this.id = id;
    this.path = `/v1/tasks/${id}`;
    this.worktree = `${app.dataDir}/worktrees/${id}`;
  }

  get() {
    return this.app.ok("GET", this.path);
  }

  /** Waits for `state` and returns the task. Fails at once if it comes to rest elsewhere. */
  reaches(state) {
    let task;
    const whereItIs = () => `task ${this.id} to be ${state}; it is ${task.state}`;
    return until(whereItIs, async () => {
      task = await this.get();
      if (task.state === state) return task;
      const cause = `${task.block_reason ?? ""} ${task.block_detail ?? ""}`;
      assert.ok(!RESTING.includes(task.state), `expected ${whereItIs()} ${cause}`);
    });
  }

  /** Waits for the task to block for `reason`, and returns it. */
  async blocks(reason) {
    const task = await this.reaches("blocked");
    assert.equal(task.block_reason, reason, task.block_detail);
    return task;
  }

  /** Waits for the task to be on hold for `reason`, and returns it. */
  isHeld(reason) {
    return until(`task ${this.id} to be held for ${reason}`, async () => {
      const task = await this.get();
      return task.queued_reason === reason && task;
    });
  }

  /** Waits until the step has a process, and returns its run. */
  runs(stepId) {
    return until(
      `step ${stepId} of task ${this.id} to run`,
      async () =>
        (await this.steps()).find((r) => r.step_id === stepId && r.state === "running" && r.pid),
    );
  }

  act(action, body) {
    return this.app.ok("POST", `${this.path}/${action}`, body);
  }

  say(text, more) {
    return this.act("say", { text, ...more });
  }

  steps() {
    return this.app.ok("GET", `${this.path}/steps`);
  }

  /** The state of every run. */
  async attempts() {
    return (await this.steps()).map((run) => run.state);
  }

  /** Every run in the order it began, as `build succeeded` or `test#2 failed nonzero_exit`. */
  async history() {
    return (await this.steps()).toSorted((a, b) => a.id - b.id).map((run) => {
      const step = run.iteration ? `${run.step_id}#${run.iteration}` : run.step_id;
      return [step, run.state, run.failure_reason].filter(Boolean).join(" ");
    });
  }

  async transcript(runId, format = "normalized") {
    const text = await this.app.ok(
      "GET",
      `${this.path}/steps/${runId}/transcript?format=${format}`,
    );
    return text.split("\n").filter(Boolean).map((line) => JSON.parse(line));
  }

  diff() {
    return this.app.ok("GET", `${this.path}/diff`);
  }

  /** Its lanes, once there are `count`. */
  lanes(count) {
    return until(`${count} lanes of task ${this.id}`, async () => {
      const rows = await this.app.ok("GET", `/v1/tasks?parent_id=${this.id}&archived=all`);
      return rows.length === count && rows.map((row) => this.app.task(row.id));
    });
  }

  read(file) {
    return Deno.readTextFileSync(`${this.worktree}/${file}`);
  }
}

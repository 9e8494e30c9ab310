import { delay } from "../../src/base/timer.ts";
import { Steering } from "./steering.ts";
import { LOAD, TRUNK } from "./load.ts";

const BUSY_TASKS = 5;
const QUEUED_LANDINGS = 2;
const POLL_MS = 40;
const LANDING = Object.keys(LOAD).filter((name) => LOAD[name].land);
const ORDINARY = Object.keys(LOAD).filter((name) => name !== "endless" && !LOAD[name].land);
/** How many daemons an endless task sees before it is cancelled. */
const ENDLESS_LIVES = 8;

/** Somebody who keeps the daemon busy and follows its events, and remembers what it told them. */
export class User {
  /** The workflow of each task whose creation was acknowledged, by id. */
  tasks = new Map();
  approvals = [];
  events = [];
  /** Cleared to let the work run out. */
  adding = true;
  #states = new Map();
  /** By task: whether its landing, once asked for, has ended. */
  #landings = new Map();
  #unanswered;
  #lives = 0;
  #cancelAt = 0;

  constructor(stage, random) {
    this.stage = stage;
    this.random = random;
    this.steering = new Steering(stage, random);
  }

  /** Works with the current daemon until it is gone. */
  async attend() {
    const { stage } = this;
    const { daemon } = stage;
    this.#lives++;
    try {
      await using stream = await stage.events("/v1/events", this.events.at(-1)?.id ?? 0);
      try {
        while (daemon.code === undefined) {
          this.#hear(stream);
          await this.#act();
          await Promise.race([delay(POLL_MS), daemon.exited]);
        }
      } finally {
        await Promise.race([stream.closed, delay(1000)]);
        this.#hear(stream);
      }
    } catch (error) {
      // A broken connection is a TypeError; a refusal or a wrong answer is not.
      if (!(error instanceof TypeError)) throw error;
    }
  }

  /** Whether nothing more will happen, as far as the events tell. */
  get isFinished() {
    const atRest = (state) => ["done", "aborted", "blocked", "awaiting_children"].includes(state);
    return !this.#unanswered && this.steering.isFinished &&
      [...this.tasks.keys()].every((id) => this.#states.has(id)) &&
      [...this.#states.values()].every(atRest) && this.#unlanded().length === 0 &&
      (this.#open().length === 0 || [...this.#states.values()].includes("blocked"));
  }

  #open() {
    const ends = ["done", "aborted", "blocked"];
    return [...this.tasks.keys()].filter((id) => !ends.includes(this.#states.get(id)));
  }

  #unlanded() {
    return [...this.tasks].filter(([id, workflow]) =>
      LOAD[workflow].land && !this.#landings.get(id) && this.#states.get(id) !== "blocked"
    ).map(([id]) => id);
  }

  #hear(stream) {
    for (const { data } of stream.frames.splice(0)) {
      this.events.push(data);
      if (data.type === "task.state_changed") this.#states.set(data.task_id, data.payload.to);
      if (data.type.startsWith("task.land")) {
        this.#landings.set(data.task_id, data.type !== "task.landing_changed");
      }
    }
  }

  async #act() {
    await this.steering.act();
    const open = this.#open();
    for (const id of open.filter((id) => this.#states.get(id) === "awaiting_gate")) {
      if (await this.#try(id, "approve")) this.approvals.push(id);
    }
    const unlanded = this.#unlanded();
    for (const id of unlanded) {
      if (this.#states.get(id) === "done" && !this.#landings.has(id)) await this.#land(id);
    }
    const endless = open.find((id) => this.tasks.get(id) === "endless");
    if (endless && (!this.adding || this.#lives > this.#cancelAt)) {
      await this.#try(endless, "cancel");
    }
    if (this.adding && !this.#unanswered && open.length < BUSY_TASKS) {
      const choices = unlanded.length < QUEUED_LANDINGS ? LANDING : ORDINARY;
      this.#unanswered = endless ? this.random.pick(choices) : "endless";
      if (!endless) this.#cancelAt = this.#lives + ENDLESS_LIVES;
    }
    if (this.#unanswered) await this.#create(this.#unanswered);
  }

  /** Asks once: a request that got no answer may have been stored all the same. */
  async #land(id) {
    const { landing, landed_sha, land_failure } = await this.stage.ok("GET", `/v1/tasks/${id}`);
    if (landing || landed_sha || land_failure) return;
    await this.stage.ok("POST", `/v1/tasks/${id}/land`, LOAD[this.tasks.get(id)].land);
  }

  /** The events may be behind, so the task may have moved on. */
  async #try(id, action) {
    const { status, body } = await this.stage.api("POST", `/v1/tasks/${id}/${action}`);
    if (status < 300 || status === 409) return status < 300;
    throw new Error(`cannot ${action} task ${id}: ${JSON.stringify(body)}`);
  }

  /** A request that got no answer is sent again under its key, and must not make a second task. */
  async #create(workflow) {
    const base_branch = LOAD[workflow].land && TRUNK;
    const request = { project_id: this.stage.project.id, title: workflow, workflow, base_branch };
    if (LOAD[workflow].steered) request.check = false;
    const headers = { "idempotency-key": `task-${this.tasks.size}` };
    const { id } = await this.stage.ok("POST", "/v1/tasks", request, headers);
    this.tasks.set(id, workflow);
    this.steering.add(id, workflow);
    this.#unanswered = undefined;
  }
}

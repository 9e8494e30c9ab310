import assert from "node:assert/strict";
import { delay } from "../../src/base/timer.ts";

const POLL_MS = 15;
/** How many daemons a wait may outlast before the work counts as stuck. */
const PATIENCE_LIVES = 1000;

/** Somebody who follows one daemon after another, and whose requests and waits outlast each. */
export class User {
  events = [];
  /** How many daemons have answered. */
  lives = 0;
  /** The workflow of each task that was asked for, by id. */
  tasks = new Map();
  /** Those of them that must land: each one's file, and whether it signs the roll. */
  landings = new Map();
  /** The projects that have been removed, and their events with them. */
  removed = new Set();
  /** Set when the kills are over, to let the work run out. */
  isLeaving = false;
  #bySubject = new Map();
  #waits = new Set();
  /** The daemon whose earlier events have all been heard. */
  #current;

  constructor(stage) {
    this.stage = stage;
    this.tasks.set(stage.kept.task_id, undefined);
  }

  /** What the user still waits for. */
  get awaited() {
    return [...this.#waits].map(({ what }) => what);
  }

  /** Follows the running daemon until it is gone. */
  async attend() {
    const { stage, stage: { daemon } } = this;
    const lastHeard = () => this.events.at(-1)?.id ?? 0;
    this.lives++;
    await unlessCutOff(async () => {
      const [resumed, latest] = await Promise.all([
        stage.events("/v1/events", lastHeard()),
        latestEventId(stage),
      ]);
      await using stream = resumed;
      try {
        while (daemon.code === undefined) {
          this.#hear(stream);
          if (lastHeard() >= latest) this.#current = daemon;
          this.#wake();
          await Promise.race([delay(POLL_MS), daemon.exited]);
        }
      } finally {
        await Promise.race([stream.closed, delay(1000)]);
        this.#hear(stream);
      }
    });
  }

  /** The events of one type about "task ID", "chat ID", or whatever was created as "title TITLE". */
  heard(subject, type) {
    return this.#bySubject.get(subject)?.filter((event) => event.type === type) ?? [];
  }

  /** Gives what `probe` gives, once that is truthy. */
  until(what, probe, patience = PATIENCE_LIVES) {
    const found = probe();
    if (found) return Promise.resolve(found);
    const { promise, resolve, reject } = Promise.withResolvers();
    this.#waits.add({ what, probe, resolve, reject, deadline: this.lives + patience });
    return promise;
  }

  /** As `until`, for what takes a request to find out. */
  async eventually(what, probe) {
    for (const deadline = this.lives + PATIENCE_LIVES; !await probe(); await delay(100)) {
      assert.ok(this.lives <= deadline, `gave up waiting for ${what}`);
    }
  }

  /**
   * Sends a request until it is answered. One that got no answer may have been stored all the same:
   * if `wasStored` then says so, this gives undefined.
   */
  async send(method, path, body, { headers, wasStored } = {}) {
    let cutOff;
    for (;;) {
      const isUp = () => this.#current?.code === undefined && this.#current !== cutOff;
      await this.until(`an answer to ${method} ${path}`, isUp);
      if (cutOff && await wasStored?.()) return undefined;
      if (!isUp()) continue;
      cutOff = this.#current;
      const answer = await unlessCutOff(() => this.stage.api(method, path, body, headers));
      if (answer) return answer;
    }
  }

  /** As `send`, for a request that must succeed. Gives the body. */
  async ok(method, path, body, options) {
    const answer = await this.send(method, path, body, options);
    assert.ok(!(answer?.status >= 300), `${method} ${path}: ${JSON.stringify(answer?.body)}`);
    return answer?.body;
  }

  /** Makes a request take effect once, which an event of `type` about `subject` tells. */
  async once([subject, type], method, path, body) {
    const before = this.heard(subject, type).length;
    const wasStored = () => this.heard(subject, type)[before];
    const answer = await this.ok(method, path, body, { wasStored });
    const event = await this.until(`${type} of ${subject}, after ${method} ${path}`, wasStored);
    return { answer, event };
  }

  #hear(stream) {
    for (const { data: event } of stream.frames.splice(0)) {
      this.events.push(event);
      for (const subject of subjectsOf(event)) {
        if (!this.#bySubject.has(subject)) this.#bySubject.set(subject, []);
        this.#bySubject.get(subject).push(event);
      }
    }
  }

  #wake() {
    for (const wait of this.#waits) {
      const found = wait.probe();
      if (!found && this.lives <= wait.deadline) continue;
      this.#waits.delete(wait);
      if (found) wait.resolve(found);
      else wait.reject(new Error(`gave up waiting for ${wait.what}`));
    }
  }
}

function* subjectsOf({ type, task_id, payload }) {
  if (type.endsWith(".created")) yield `title ${payload.title}`;
  if (type.startsWith("task.")) yield `task ${task_id ?? payload.id}`;
  if (type.startsWith("project.")) yield `project ${payload.name}`;
  if (type.startsWith("chat.")) yield `chat ${payload.id}`;
}

async function latestEventId(stage) {
  await using stream = await stage.events();
  return Number(stream.headers.get("x-last-event-id"));
}

/** A broken connection is a TypeError; a refusal or a wrong answer is not. */
function unlessCutOff(request) {
  return request().catch((error) => {
    if (!(error instanceof TypeError)) throw error;
  });
}

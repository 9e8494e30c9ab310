import { LOAD } from "./load.ts";

/** What the user still has to say to tasks and to rewind. A request with no answer is made again. */
export class Steering {
  /** The notes that were acknowledged, by task. */
  said = new Map();
  #open = new Map();

  constructor(stage, random) {
    this.stage = stage;
    this.random = random;
  }

  get isFinished() {
    return this.#open.size === 0;
  }

  add(id, workflow) {
    if (LOAD[workflow].steered) this.#open.set(id, LOAD[workflow]);
    if (LOAD[workflow].notes) this.said.set(id, []);
  }

  async act() {
    for (const [id, { notes = 0, rewind }] of this.#open) {
      const path = `/v1/tasks/${id}`;
      const { state, can_undo_rewind } = await this.stage.ok("GET", path);
      const said = this.said.get(id) ?? [];
      if (said.length < notes) await this.#say(path, said);
      else if (state === "done" && rewind && !can_undo_rewind) {
        await this.stage.ok("POST", `${path}/rewind`, rewind);
      } else if (state === "done" || state === "blocked") this.#open.delete(id);
    }
  }

  async #say(path, said) {
    // Mostly it waits, so that notes fall before, during and after the agent's work.
    const how = this.random.pick(["wait", "wait", "wait", "say", "now"]);
    if (how === "wait") return;
    const text = `note-${said.length}`;
    const body = { text, now: how === "now" };
    await this.stage.ok("POST", `${path}/say`, body, { "idempotency-key": text });
    said.push(text);
  }
}

import { rmSync } from "node:fs";
import { delay } from "../../src/base/timer.ts";
import { exists } from "../kit/files.ts";

/** Where a kill fell. All but the last two are struck from inside the phase, so they are certain. */
export const PHASES = {
  recovery: "while recovery ended an orphan",
  worktree: "inside the git commands that make a worktree",
  merge: "inside the git commands that merge, commit or undo",
  land: "inside the git commands that move a base and its checkout",
  ref: "inside the git commands that save a checkpoint or delete a ref",
  github: "as GitHub took a change, before its answer",
  place: "inside a call of podman or kubectl",
  start: "at a random instant of start-up",
  work: "at a random instant of work",
};
/**
 * By phase: the most of its hooks and commands that an ambush lets pass, and for how many starts' time
 * it waits for them. A landing starts over after each kill, so some lives must be long enough for one.
 */
const AMBUSHES = {
  recovery: { moments: 0, units: 0.5 },
  worktree: { moments: 10, units: 6 },
  merge: { moments: 6, units: 4 },
  land: { moments: 4, units: 12 },
  ref: { moments: 4, units: 5 },
  github: { moments: 1, units: 10 },
  place: { moments: 100, units: 40 },
};
/** An ambush waits long, so the many quick kills keep a run to about an hour. */
export const AIMS = Object.entries({
  ...{ worktree: 1, merge: 2, land: 1, ref: 1, github: 1 },
  ...{ recovery: 8, start: 15, work: 18 },
}).flatMap(([aim, times]) => Array(times).fill(aim));

/**
 * Starts daemons and kills each at a seeded moment. Times are multiples of the quickest start seen
 * lately, so that a slow machine gets as much work done between kills as a fast one.
 */
export class Killer {
  tally = Object.fromEntries(Object.keys(PHASES).map((phase) => [phase, 0]));
  #starts;
  #aims;

  constructor(stage, random, firstStartMs) {
    this.#starts = [firstStartMs];
    this.#aims = random.deal(stage.aims);
    this.stage = stage;
    this.random = random;
  }

  /** One daemon's life. `attend` uses it from when it answers until it is gone. */
  async strike(attend) {
    const { stage, random } = this;
    const aim = this.#aims.next().value;
    const [share, moments] = [random.between(0, 1), random.between(0, 1)];
    const unit = Math.min(...this.#starts.slice(-5));
    const began = performance.now();
    const daemon = stage.daemon = stage.spawn(["daemon"]);
    if (aim in AMBUSHES) {
      const plan = `${aim} ${daemon.pid} ${startTicks(daemon.pid)} ${
        Math.floor(moments * AMBUSHES[aim].moments)
      }\n`;
      Deno.writeTextFileSync(`${stage.scratch}/ambush`, plan);
    }
    // The first half of a start is the runtime loading, which changes nothing.
    const answers = await this.#answers(aim === "start" ? unit * (0.5 + share / 2) : 60_000);
    if (answers) this.#starts.push(performance.now() - began);
    else if (aim !== "start" && daemon.code === undefined) throw new Error("the daemon is stuck");
    const attended = answers && attend();
    // If an ambush's phase does not come, the kill is an ordinary one.
    const lifetime = unit * (AMBUSHES[aim]?.units ?? share);
    if (answers) await Promise.race([delay(lifetime), daemon.exited, attended]);

    rmSync(`${stage.scratch}/ambush`, { force: true });
    const { code, stderr } = await stage.crash();
    await attended;
    if (code !== 137) throw new Error(`the daemon exited by itself with ${code}:\n${stderr}`);
    this.tally[stage.lines("sprung")[0] ?? (answers ? "work" : "start")]++;
    for (const name of ["sprung", "moments"]) rmSync(`${stage.scratch}/${name}`, { force: true });
  }

  async #answers(withinMs) {
    const { stage } = this;
    const file = `${stage.dataDir}/daemon.json`;
    const deadline = performance.now() + withinMs;
    for (; performance.now() < deadline && stage.daemon.code === undefined; await delay(4)) {
      const info = exists(file) && JSON.parse(Deno.readTextFileSync(file));
      if (info.pid !== stage.daemon.pid) continue;
      stage.url = `http://127.0.0.1:${info.port}`;
      return true;
    }
    return false;
  }
}

/** Tells a process from a later holder of its pid. */
function startTicks(pid) {
  return Deno.readTextFileSync(`/proc/${pid}/stat`).split(") ").at(-1).split(" ")[19];
}

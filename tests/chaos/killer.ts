import { rmSync } from "node:fs";
import { delay } from "../../src/base/timer.ts";
import { exists } from "../kit/files.ts";

/** Where a kill fell. The first five are struck from inside the phase, so they are certain. */
export const PHASES = {
  recovery: "while recovery ended an orphan",
  worktree: "inside the git commands that make a worktree",
  merge: "inside the git commands that merge, commit or undo",
  land: "inside the git commands that move a base and its checkout",
  ref: "inside the git commands that save a checkpoint or delete a ref",
  start: "at a random instant of start-up",
  work: "at a random instant of work",
};
const AIMS = ["recovery", "worktree", "merge", "merge", "land", "ref", "start", "work"];
/** The most hooks and commands of its phase that an ambush lets pass. */
const MOMENTS = { recovery: 0, worktree: 10, merge: 6, land: 4, ref: 4 };
/** A landing starts over after each kill, and may need this many starts' time to reach its end. */
const LANDING_UNITS = 10;

/**
 * Starts daemons and kills each at a seeded moment. Times are multiples of the quickest start seen
 * lately, so that a slow machine gets as much work done between kills as a fast one.
 */
export class Killer {
  tally = Object.fromEntries(Object.keys(PHASES).map((phase) => [phase, 0]));
  #starts;

  constructor(stage, random, firstStartMs) {
    this.#starts = [firstStartMs];
    this.stage = stage;
    this.random = random;
  }

  /** One daemon's life. `attend` uses it from when it answers until it is gone. */
  async strike(attend) {
    const { stage, random } = this;
    const aim = random.pick(AIMS);
    const [share, moments] = [random.between(0, 1), random.between(0, 1)];
    const unit = Math.min(...this.#starts.slice(-5));
    const began = performance.now();
    const daemon = stage.daemon = stage.spawn(["daemon"]);
    if (aim in MOMENTS) {
      const plan = `${aim} ${daemon.pid} ${startTicks(daemon.pid)} ${
        Math.floor(moments * MOMENTS[aim])
      }\n`;
      Deno.writeTextFileSync(`${stage.scratch}/ambush`, plan);
    }
    // The first half of a start is the runtime loading, which changes nothing.
    const answers = await this.#answers(aim === "start" ? unit * (0.5 + share / 2) : 60_000);
    if (answers) this.#starts.push(performance.now() - began);
    else if (aim !== "start" && daemon.code === undefined) throw new Error("the daemon is stuck");
    const attended = answers && attend();
    // An ambush gets longer, and if its phase does not come the kill is an ordinary one.
    const lifetime = unit *
      (aim === "land" ? LANDING_UNITS : MOMENTS[aim] ? 1 + share : 1.2 * share);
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

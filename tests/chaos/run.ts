import { DatabaseSync } from "node:sqlite";
import { delay } from "../../src/base/timer.ts";
import { until } from "../kit/wait.ts";
import { CHECKS } from "./checks.ts";
import { Killer, PHASES } from "./killer.ts";
import { seeded } from "./random.ts";
import { Stage } from "./stage.ts";
import { User } from "./user.ts";

const FAULTS_SHOWN = 10;
const SWEEP_PATIENCE_MS = 10_000;

/** Tells whether every check held. The seed fixes the choices; the machine's timing is its own. */
export async function runChaos(kills, seed) {
  console.log(`Killing the daemon ${kills} times, with seed ${seed}.`);
  const began = performance.now();
  await using stage = new Stage();
  await stage.start();
  const firstStartMs = performance.now() - began;
  stage.project = await stage.ok("POST", "/v1/projects", { path: stage.repo });
  await stage.stop();

  const user = new User(stage, seeded(seed, "load"));
  const killer = new Killer(stage, seeded(seed, "kills"), firstStartMs);
  for (let kill = 1; kill <= kills; kill++) {
    await killer.strike(() => user.attend());
    if (kill % 100 === 0) console.log(`${kill} kills, ${user.tasks.size} tasks`);
  }
  const survivors = await letFinish(stage, user);

  using database = new DatabaseSync(`${stage.dataDir}/vincent.db`, { readOnly: true });
  const seen = gather(stage, user, survivors, database);
  describe(killer.tally, seen, performance.now() - began);
  const failed = Object.entries(CHECKS).filter(([name, check]) => !holds(name, check, seen)).length;
  stage.keep = failed > 0;
  if (stage.keep) console.log(`The installation is kept in ${stage.root}`);
  const passed = Object.keys(CHECKS).length - failed;
  console.log(`\n${failed ? "FAILED" : "ok"} | ${passed} passed | ${failed} failed`);
  return failed === 0;
}

/** Leaves one daemon in peace until the work runs out, and gives the processes that outlast it. */
async function letFinish(stage, user) {
  user.adding = false;
  await stage.start();
  const attended = user.attend();
  // Whatever is unfinished by then is for the checks to name.
  await Promise.race([
    until("the tasks to finish", () => user.isFinished).catch(() => {}),
    attended,
  ]);
  // Looked for before the stop, which must not be what ends them.
  const deadline = performance.now() + SWEEP_PATIENCE_MS;
  while (stage.survivors().length > 0 && performance.now() < deadline) await delay(100);
  const survivors = stage.survivors();
  await stage.stop();
  await attended;
  return survivors;
}

function gather(stage, user, survivors, database) {
  const query = (sql) => database.prepare(sql).all();
  return {
    stage,
    user,
    survivors,
    query,
    tasks: new Map(
      query(`SELECT tasks.*, branch AS branch_name, '${stage.dataDir}/' || folder AS worktree_path
      FROM tasks JOIN workspaces ON task_id = tasks.id AND kind = 'task'`).map((
        task,
      ) => [task.id, task]),
    ),
    runs: query("SELECT * FROM runs ORDER BY id"),
    events: query("SELECT * FROM events ORDER BY id"),
    ledger: stage.lines("ledger"),
  };
}

function describe(tally, { user, tasks, runs, events, ledger }, ms) {
  console.log(`\nIn ${Math.round(ms / 1000)} s the kills fell:`);
  for (const [phase, words] of Object.entries(PHASES)) {
    console.log(`${String(tally[phase]).padStart(6)} ${words}`);
  }
  const cut = runs.filter((run) => run.failure_reason === "interrupted").length;
  const landed = events.filter(({ type }) => type === "task.landed").length;
  const notes = [...user.steering.said.values()].flat().length;
  const rewinds = [...tasks.values()].filter((task) => task.before_rewind).length;
  console.log(
    `on ${user.tasks.size} tasks and ${
      tasks.size - user.tasks.size
    } lanes, with ${ledger.length} ` +
      `executions of a step, ${cut} attempts cut short, ${landed} landings, ${notes} messages, ${rewinds} rewinds and ${events.length} events.\n`,
  );
}

function holds(name, check, seen) {
  const faults = [...check(seen)];
  console.log(`${faults.length === 0 ? "ok    " : "FAILED"} ${name}`);
  for (const fault of faults.slice(0, FAULTS_SHOWN)) console.log(`         ${fault}`);
  if (faults.length > FAULTS_SHOWN) {
    console.log(`         and ${faults.length - FAULTS_SHOWN} more`);
  }
  return faults.length === 0;
}

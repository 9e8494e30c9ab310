import { DatabaseSync } from "node:sqlite";
import { delay } from "../../src/base/timer.ts";
import { Agenda } from "./agenda.ts";
import { CHECKS } from "./checks.ts";
import { Killer, PHASES } from "./killer.ts";
import { seeded } from "./random.ts";
import { User } from "./user.ts";

const FAULTS_SHOWN = 10;
const WORK_PATIENCE_MS = 240_000;
const SWEEP_PATIENCE_MS = 10_000;

/** Tells whether every check held. The seed fixes the choices; the machine's timing is its own. */
export async function runChaos(Stage, kills, seed) {
  console.log(`Killing the daemon ${kills} times, with seed ${seed}.`);
  await using stage = new Stage();
  const began = performance.now();
  await stage.start();
  const firstStartMs = performance.now() - began;
  await stage.prepare();
  await stage.stop();

  const user = new User(stage);
  const agenda = new Agenda(user, seeded(seed, "load"));
  const killer = new Killer(stage, seeded(seed, "kills"), firstStartMs);
  for (let kill = 1; kill <= kills; kill++) {
    await killer.strike(() => user.attend());
    if (kill % 100 > 0) continue;
    const seconds = Math.round((performance.now() - began) / 1000);
    console.log(`${kill} kills, ${user.tasks.size} tasks, ${seconds} s`);
  }
  const survivors = await letFinish(stage, user, agenda);

  using database = new DatabaseSync(`${stage.dataDir}/vincent.db`, { readOnly: true });
  const seen = gather(stage, user, survivors, database);
  describe(killer.tally, seen, performance.now() - began);
  const verdicts = [
    ...agenda.verdicts(),
    ...Object.entries(CHECKS).map(([name, check]) => [name, [...check(seen)]]),
  ];
  for (const [name, faults] of verdicts) report(name, faults);
  const unstruck = Object.keys(PHASES).filter((phase) => killer.tally[phase] === 0);
  for (const promise of agenda.missed()) console.log(`missed not every story ran: ${promise}`);
  for (const phase of unstruck) console.log(`missed no kill fell ${PHASES[phase]}`);
  const failed = verdicts.filter(([, faults]) => faults.length > 0).length;
  stage.keep = failed > 0;
  if (stage.keep) console.log(`The installation is kept in ${stage.root}`);
  const passed = verdicts.length - failed;
  console.log(`\n${failed ? "FAILED" : "ok"} | ${passed} passed | ${failed} failed`);
  return failed === 0;
}

/** Leaves one daemon in peace until the work runs out, and names what outlasts it. */
async function letFinish(stage, user, agenda) {
  await stage.start();
  user.isLeaving = true;
  const attended = user.attend();
  // Whatever is unfinished by then is for the checks to name.
  const end = performance.now() + WORK_PATIENCE_MS;
  while (!agenda.isFinished && stage.daemon.code === undefined && performance.now() < end) {
    await delay(100);
  }
  // Looked for before the stop, which must not be what ends them.
  const deadline = performance.now() + SWEEP_PATIENCE_MS;
  let survivors;
  while ((survivors = await stage.survivors()).length > 0 && performance.now() < deadline) {
    await delay(100);
  }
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
    tasks: new Map(query("SELECT id, state, project_id FROM tasks").map((task) => [task.id, task])),
    runs: query("SELECT * FROM runs ORDER BY id"),
    events: query("SELECT * FROM events ORDER BY id")
      .map((row) => ({ ...row, payload: JSON.parse(row.payload) })),
    ledger: stage.lines("ledger"),
  };
}

function describe(tally, { user, runs, events, ledger }, ms) {
  console.log(`\nIn ${Math.round(ms / 1000)} s the kills fell:`);
  for (const [phase, words] of Object.entries(PHASES)) {
    console.log(`${String(tally[phase]).padStart(6)} ${words}`);
  }
  const cut = runs.filter((run) => run.failure_reason === "interrupted").length;
  const count = (wanted) => events.filter(({ type }) => type === wanted).length;
  const lanes = new Set(events.flatMap(({ payload }) => payload.child_id ?? []));
  const tasks = new Set(user.tasks.keys()).difference(lanes);
  console.log(
    `on ${tasks.size} tasks, ${lanes.size} lanes and ${count("chat.created")} chats, with ` +
      `${ledger.length} executions of a step, ${cut} attempts cut short, ` +
      `${count("task.landed")} landings and ${events.length} events.\n`,
  );
}

function report(name, faults) {
  console.log(`${faults.length === 0 ? "ok    " : "FAILED"} ${name}`);
  for (const fault of faults.slice(0, FAULTS_SHOWN)) console.log(`         ${fault}`);
  if (faults.length > FAULTS_SHOWN) {
    console.log(`         and ${faults.length - FAULTS_SHOWN} more`);
  }
}

import assert from "node:assert/strict";
import * as fc from "fast-check";
import { retry } from "../../../src/engine/actions/retry.ts";
import { approve, skip } from "../../../src/engine/actions/verdict.ts";
import { Installation, writeFile } from "../../kit/installation.ts";
import { until } from "../../kit/wait.ts";
import { arbitrarySteps, toWorkflows } from "./kit/arbitrary-workflow.ts";
import { MortalEngine } from "./kit/mortal-engine.ts";

// For a longer search: VINCENT_TEST_RUNS=300 VINCENT_TEST_SEED=2 deno test -A --no-check THIS_FILE
const numRuns = Number(Deno.env.get("VINCENT_TEST_RUNS") ?? 4);
const seed = Number(Deno.env.get("VINCENT_TEST_SEED") ?? 7);

/** Each life of the engine lasts a few commits, and the list repeats up to `MOST_DEATHS`. */
const arbitraryDeaths = fc.array(
  fc.record({ commits: fc.integer({ min: 1, max: 16 }), when: fc.constantFrom("before", "after") }),
  { minLength: 4, maxLength: 8 },
);
const MOST_DEATHS = 30;

Deno.test("a workflow interrupted at random commits ends as an undisturbed one does", async () => {
  const property = fc.asyncProperty(arbitrarySteps, arbitraryDeaths, async (steps, pattern) => {
    const workflows = toWorkflows(steps);
    const deaths = Array.from({ length: MOST_DEATHS }, (_, i) => pattern[i % pattern.length]);
    assert.deepEqual(await play(workflows, deaths), await play(workflows, []));
  });
  await fc.assert(property, { seed, numRuns, unbiased: true, endOnFailure: true });
});

/** Runs `root` to its end, restarting the engine after each of `deaths`. */
async function play(workflows, deaths) {
  await using installation = new Installation({ workflows });
  await using mortal = new MortalEngine(installation);
  const root = await mortal.addTask("root");
  const interventions = [];
  await mortal.start(deaths.shift());
  const tasks = () => mortal.engine.store.tasks.list({ include_children: true });
  const isDone = () => mortal.engine.store.tasks.get(root.id).state === "done";
  const progress = () => `progress from ${tasks().map(({ title, state }) => [title, state])}`;
  while (!isDone()) {
    await until(progress, () => mortal.dead || isDone() || tasks().some(needsPerson));
    const waiting = tasks().find(needsPerson);
    if (mortal.dead) await mortal.restart(deaths.shift());
    else if (waiting) await attend(mortal, waiting, interventions);
  }

  const { store } = mortal.engine;
  const executed = executions(installation, tasks().flatMap(({ id }) => store.runs.ofTask(id)));
  const git = (...args) => installation.git([...args, root.workspace.branch]).split("\n");
  return {
    interventions: interventions.sort(),
    tasks: Object.fromEntries(
      tasks().map((task) => [
        task.title,
        { state: task.state, ...digest(store.runs.ofTask(task.id), executed) },
      ]),
    ),
    files: git("ls-tree", "-r"),
    commits: git("log", "--format=%s").map((subject) => subject.replace(/ of task.*/, "")).sort(),
  };
}

function needsPerson({ state }) {
  return state === "blocked" || state === "awaiting_gate";
}

/** A person who approves, resolves conflicts, and retries a blocked step once before skipping it. */
async function attend(mortal, task, interventions) {
  const { engine, installation } = mortal;
  const place = `${task.title} at ${task.current_step}`;
  const isFirst = !interventions.some((done) => done.startsWith(`${place}:`));
  const isConflict = task.block_reason === "merge_conflict";
  if (isConflict) resolveConflicts(installation, task.workspace.path);
  const action = task.state === "awaiting_gate" ? approve : isFirst || isConflict ? retry : skip;
  try {
    await (action === retry ? retry(engine, task.id, {}) : action(engine, task.id));
  } catch (error) {
    if (!mortal.dead) throw error;
    return;
  }
  interventions.push(`${place}: ${action.name} ${task.block_reason}`);
}

function resolveConflicts(installation, worktree) {
  const paths = installation.git(["diff", "--name-only", "--diff-filter=U", "-z"], worktree);
  for (const path of paths.split("\0").filter(Boolean)) writeFile(`${worktree}/${path}`, "fixed");
  installation.git(["add", "-A"], worktree);
}

/** The runs whose command really ran. Nothing ran without a run, or twice under one. */
function executions({ scratch }, runs) {
  const file = `${scratch}/executions`;
  Deno.writeTextFileSync(file, "", { append: true });
  const lines = Deno.readTextFileSync(file).split("\n").filter(Boolean);
  const keyOf = (run) => [run.task_id, run.step_id, run.iteration, run.attempt].join(" ");
  const executed = runs.filter((run) => lines.includes(keyOf(run)));
  assert.deepEqual(lines.sort(), executed.map(keyOf).sort());
  return executed.map((run) => run.id);
}

/**
 * What a task did. Only a command that a death cut short may have run more often than in an
 * undisturbed task; a decision may be made again, but must come out the same.
 */
function digest(runs, executed) {
  const work = {};
  const decisions = new Set();
  for (const run of runs) {
    assert.notEqual(run.state, "running");
    const round = run.step_type === "fan_out" ? "" : run.iteration;
    const ending = `${run.state} ${run.failure_reason}`;
    if (!executed.includes(run.id)) {
      if (run.state !== "interrupted") decisions.add(`${run.step_id}#${round} ${ending}`);
    } else if (run.state !== "interrupted") {
      (work[`${run.step_id}#${round}`] ??= []).push(`${ending}: ${run.result}`);
    }
  }
  return { work, decisions };
}

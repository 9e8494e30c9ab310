import { namesIn } from "../kit/files.ts";
import { isDeepStrictEqual } from "node:util";
import { LOAD, TRUNK } from "./load.ts";

/** Each gives its faults, from what `gather` in run.ts saw. */
export const CHECKS = {
  *"no task or chat was made twice"({ user, events }) {
    const ofType = (wanted) => events.filter(({ type }) => type === wanted);
    const lanes = new Set(ofType("task.children_changed").map(({ payload }) => payload.child_id));
    for (const { task_id: id, payload } of ofType("task.created")) {
      if (!user.tasks.has(id) && !lanes.has(id)) yield `task ${id}: ${payload.title}`;
    }
    yield* repeated(ofType("chat.created").map(({ payload }) => payload.title));
  },

  *"every landing landed once, under the user's edits"({ stage, user, events }) {
    const git = (...args) => stage.git(args, stage.trunk);
    const told = events
      .filter(({ type, project_id }) => type === "task.landed" && project_id === stage.project.id);
    yield* differences("landed", told.map(({ task_id }) => task_id), [...user.landings.keys()]);
    const line = git("rev-list", "--first-parent", "--reverse", `${stage.trunkStart}..${TRUNK}`);
    const shas = told.map(({ payload }) => payload.sha).join("\n");
    if (line !== shas) yield `the base has the commits [${line}], not [${shas}]`;
    const landings = [...user.landings.values()];
    const lines = (...args) => git(...args).split("\n").filter(Boolean);
    const files = (landings) => landings.map(({ file }) => file);
    yield* differences("on the base", lines("ls-files", "task*", "chat*"), files(landings));
    const signers = files(landings.filter(({ signs }) => signs));
    yield* differences("on the roll", lines("show", `${TRUNK}:roll`), signers);
    const status = git("status", "--porcelain");
    if (status !== stage.trunkStatus) yield `the checkout was left with: ${status}`;
  },

  *"no retry was spent on a crash"({ user, tasks, runs }) {
    const failed = Map.groupBy(runs.filter((run) => run.state === "failed"), (run) => run.task_id);
    for (const id of tasks.keys()) {
      const meant = LOAD[user.tasks.get(id)]?.failures ?? [];
      const reasons = failed.get(id)?.map((run) => run.failure_reason) ?? [];
      if (!isDeepStrictEqual(reasons, meant)) yield `task ${id} has the failures [${reasons}]`;
    }
  },

  /** The ledger is written by the steps themselves, so it does not take the database's word. */
  *"no step that had succeeded ran again"({ stage, user, ...seen }) {
    const keyOf = (run) => `${run.task_id} ${run.step_id} ${run.iteration}`;
    const attempts = Map.groupBy(seen.runs, keyOf);
    // Each round counts its attempts from 1, so a line cannot tell two revisions or resolvers apart.
    const isOfOneRound = (key) => new Set(attempts.get(key)?.map((run) => run.step_index)).size < 2;
    const isPlain = (key, id = parseInt(key)) =>
      seen.tasks.get(id)?.project_id === stage.project.id &&
      !LOAD[user.tasks.get(id)]?.steered && isOfOneRound(key);
    const runs = seen.runs.filter((run) => isPlain(keyOf(run)));
    const ledger = seen.ledger.filter((line) => isPlain(line.replace(/ \d+$/, "")));
    const reached = new Map();
    for (const line of repeated(ledger)) yield `one attempt ran twice: ${line}`;
    for (const line of ledger) {
      const [, key, attempt] = /^(.*) (\d+)$/.exec(line);
      const run = attempts.get(key)?.find((run) => run.attempt === Number(attempt));
      if (!run) {
        yield `ran without a record: ${line}`;
        continue;
      }
      const success = attempts.get(key).find((run) => run.state === "succeeded");
      // A landing that starts over has a new merge to resolve.
      const isRepeat = success?.attempt < run.attempt && run.step_id !== "__resolve";
      if (isRepeat) yield `ran after it had succeeded: ${line}`;
      const position = run.step_index * 1000 + run.iteration;
      if (position < reached.get(run.task_id)) yield `ran after a later step: ${line}`;
      reached.set(run.task_id, position);
    }
    const executed = new Set(ledger);
    const isOnLedger = ({ pid, kind }) => pid && !["hook", "setup", "teardown"].includes(kind);
    for (const run of runs.filter((run) => run.state === "succeeded" && isOnLedger(run))) {
      const line = `${keyOf(run)} ${run.attempt}`;
      if (!executed.has(line)) yield `succeeded without running: ${line}`;
    }
  },

  *"every worktree that was set up was torn down"({ stage }) {
    const last = new Map(stage.lines("furnished").map((line) => line.split(" ").reverse()));
    for (const [worktree, script] of last) if (script !== "teardown") yield worktree;
  },

  /** One that a crash cuts short is not sent again. */
  *"no notification came twice, or for what was not stored"({ stage, user }) {
    const sent = stage.lines("notified").map((line) => JSON.parse(line))
      .filter(({ project_id }) => !user.removed.has(project_id));
    yield* repeated(sent.map(({ event_id }) => event_id));
    const moves = new Map(user.events.map(({ id, payload }) => [id, payload.to]));
    for (const { event_id, to } of sent) if (moves.get(event_id) !== to) yield `event ${event_id}`;
  },

  /** The stand-in has no memory, so each of its runs is told a note again, but once. */
  *"no prompt had a message twice"({ stage }) {
    yield* stage.lines("told").filter((line) => repeated(line.split(" ")).length > 0);
  },

  /** A session's result has its totals, which make up for any process that went unheard. */
  *"no cost was lost or counted twice"({ stage, query }) {
    const ofLastRuns = query(
      "SELECT max(id), session_id, cost_usd FROM spend GROUP BY task_id, chat_id",
    );
    const whole = new Set(ofLastRuns.filter((row) => row.cost_usd).map((row) => row.session_id));
    const sessions = query(`SELECT session_id, total(cost_usd) AS dollars,
      total(input_tokens) / 100 AS calls FROM spend WHERE session_id NOTNULL GROUP BY session_id`);
    for (const { session_id, dollars, calls } of sessions) {
      const paid = stage.lines(`paid/${session_id}`).length;
      if ([dollars, calls].every((sum) => whole.has(session_id) ? sum === paid : sum <= paid)) {
        continue;
      }
      yield `session ${session_id} paid for ${paid} calls, and has $${dollars} for ${calls}`;
    }
  },

  /** By now the user has archived or deleted everything. */
  *"no worktree, checkpoint or part of a backup was left"({ stage, query }) {
    for (const folder of ["worktrees", "landings", "trash", "backups"]) {
      for (const name of namesIn(`${stage.dataDir}/${folder}`)) yield `${folder}/${name}`;
    }
    yield* stage.git(["worktree", "list"]).split("\n").filter((line) =>
      line.includes(stage.dataDir)
    );
    const owned = new Set(
      query("SELECT checkpoint_ref AS ref FROM workspaces").map(({ ref }) => ref),
    );
    yield* stage.git(["for-each-ref", "--format=%(refname)", "refs/vincent/"]).split("\n")
      .filter((ref) => ref && !owned.has(ref));
  },

  *"no process, container or pod survived"({ stage, survivors }) {
    yield* survivors;
    for (const name of stage.lines("overlaps")) yield `ran beside its own orphan: ${name}`;
  },

  *"the resumed event stream had no gap or repeat"({ user, events, tasks }) {
    // Deleting a task takes its output out of its stored events.
    const isDeleted = (id) => id && !tasks.has(id);
    const summary = ({ id, type, task_id, payload }) =>
      `${id} ${type} ${task_id ?? ""} ${isDeleted(task_id) ? "" : JSON.stringify(payload)}`;
    const isKept = ({ type, project_id }) =>
      type === "project.deleted" || !user.removed.has(project_id);
    const heard = user.events.filter(isKept).map(summary);
    const stored = events.map(summary);
    for (let i = 0; i < Math.max(heard.length, stored.length); i++) {
      if (heard[i] !== stored[i]) return yield `heard "${heard[i]}" in place of "${stored[i]}"`;
    }
    const states = new Map();
    for (const { id, type, task_id, payload } of user.events.filter(isKept)) {
      if (type === "task.created") states.set(task_id, payload.state);
      if (type !== "task.state_changed") continue;
      if (payload.from !== states.get(task_id)) yield `event ${id} skips a move`;
      states.set(task_id, payload.to);
    }
    for (const { id, state } of tasks.values()) {
      if (states.get(id) !== state) yield `no event says that task ${id} is ${state}`;
    }
  },

  *"the database is intact"({ query, runs }) {
    for (const { integrity_check: verdict } of query("PRAGMA integrity_check")) {
      if (verdict !== "ok") yield verdict;
    }
    for (const { table } of query("PRAGMA foreign_key_check")) yield `a stray row in ${table}`;
    for (const { id, state } of runs) if (state === "running") yield `run ${id} is still open`;
  },
};

/** Names whatever is not `found` exactly as often as it is `meant`. */
function* differences(where, found, meant) {
  for (const item of repeated(found)) yield `${item} is ${where} twice`;
  const [has, needs] = [new Set(found), new Set(meant)];
  for (const item of needs.difference(has)) yield `${item} is not ${where}`;
  for (const item of has.difference(needs)) yield `${item} is ${where}, unasked`;
}

function repeated(items) {
  return [...Map.groupBy(items, (item) => item)].filter(([, all]) => all.length > 1)
    .map(([item]) => item);
}

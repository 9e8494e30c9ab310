import { exists } from "../kit/files.ts";
import { isDeepStrictEqual } from "node:util";
import { LOAD, TRUNK } from "./load.ts";

/** Each gives its faults, from what `gather` in run.ts saw. */
export const CHECKS = {
  *"every acknowledged task finished, with the right files"({ stage, user, tasks }) {
    for (const [id, workflow] of user.tasks) {
      const { ends = "done", files, merges = 0 } = LOAD[workflow];
      const task = tasks.get(id);
      if (task?.state !== ends) yield `task ${id} (${workflow}) is ${task?.state ?? "lost"}`;
      else if (files) {
        const found = contentsOf(stage, task);
        if (isDeepStrictEqual(found, { files, merges, status: "" })) continue;
        yield `task ${id} (${workflow}) left ${JSON.stringify(found)}`;
      }
    }
    for (const { id, parent_task_id, state, block_detail } of tasks.values()) {
      if (state === "blocked") yield `task ${id} is blocked: ${block_detail}`;
      if (!parent_task_id && !user.tasks.has(id)) yield `task ${id} was created twice`;
    }
    for (const id of repeated(user.approvals)) yield `task ${id} lost an approval`;
  },

  *"every landing landed once, under the user's edits"({ stage, user, tasks, events }) {
    const git = (...args) => stage.git(args, stage.trunk);
    const told = events.filter(({ type }) => type === "task.landed");
    const ids = [...user.tasks].filter(([, workflow]) => LOAD[workflow].land).map(([id]) => id);
    for (const id of ids) {
      const times = told.filter(({ task_id }) => task_id === id).length;
      if (times !== 1) {
        yield `task ${id} landed ${times} times ${tasks.get(id)?.land_failure ?? ""}`;
      }
    }
    const line = git("rev-list", "--first-parent", "--reverse", `${stage.trunkStart}..${TRUNK}`);
    const shas = told.map(({ payload }) => JSON.parse(payload).sha).join("\n");
    if (line !== shas) yield `the base has the commits [${line}], not [${shas}]`;
    const names = ids.map((id) => `task${id}`).sort().join("\n");
    const roll = git("show", `${TRUNK}:roll`).split("\n").sort().join("\n");
    if (roll !== names || git("ls-files", "task*") !== names) yield `the base holds [${roll}]`;
    const status = git("status", "--porcelain");
    if (status !== stage.trunkStatus) yield `the checkout was left with: ${status}`;
    if (git("worktree", "list").includes("/landings/")) yield "a scratch worktree was left";
  },

  *"no retry was spent on a crash"({ user, tasks, runs }) {
    const failed = Map.groupBy(runs.filter((run) => run.state === "failed"), (run) => run.task_id);
    for (const id of tasks.keys()) {
      const meant = Array(LOAD[user.tasks.get(id)]?.failures ?? 0).fill("check_failed");
      const reasons = failed.get(id)?.map((run) => run.failure_reason) ?? [];
      if (!isDeepStrictEqual(reasons, meant)) yield `task ${id} has the failures [${reasons}]`;
    }
  },

  /** The ledger is written by the steps themselves, so it does not take the database's word. */
  *"no step that had succeeded ran again"({ user, ...seen }) {
    const isPlain = (id) => !LOAD[user.tasks.get(id)]?.steered;
    const runs = seen.runs.filter((run) => isPlain(run.task_id));
    const ledger = seen.ledger.filter((line) => isPlain(parseInt(line)));
    const keyOf = (run) => `${run.task_id} ${run.step_id} ${run.iteration}`;
    const attempts = Map.groupBy(runs, keyOf);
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
    for (
      const run of runs.filter((run) => run.state === "succeeded" && run.pid && run.kind !== "hook")
    ) {
      const line = `${keyOf(run)} ${run.attempt}`;
      if (!executed.has(line)) yield `succeeded without running: ${line}`;
    }
  },

  /** The stand-in has no memory, so each of its runs is told a note again, but once. */
  *"no message or rewind was lost or repeated"({ stage, user, tasks, runs, query }) {
    for (const [id, said] of user.steering.said) {
      const stored = query(`SELECT text, state FROM messages WHERE task_id = ${id} ORDER BY id`)
        .map(({ text, state }) => `${text} ${state}`);
      if (!isDeepStrictEqual(stored, said.map((note) => `${note} delivered`))) {
        yield `task ${id} was told [${said}] and has [${stored}]`;
      }
      for (const note of said) {
        if (!exists(`${tasks.get(id).worktree_path}/${note}`)) yield `task ${id} ignored ${note}`;
      }
    }
    for (const line of stage.lines("told")) {
      if (repeated(line.split(" ")).length > 0) yield `one prompt had a note twice: ${line}`;
    }
    for (const [id, workflow] of user.tasks) {
      const step = LOAD[workflow].rewind?.to;
      const rewound = runs.filter((run) => run.task_id === id && run.step_id === step)
        .filter((run) => run.state === "succeeded").map((run) => run.rewound);
      if (step && rewound.join() !== "1,0") yield `task ${id} has the rewinds [${rewound}]`;
    }
  },

  *"no process survived"({ stage, survivors }) {
    for (const { pid, argv } of survivors) yield `${pid} is alive: ${argv.join(" ")}`;
    for (const name of stage.lines("overlaps")) yield `ran beside its own orphan: ${name}`;
  },

  *"the resumed event stream had no gap or repeat"({ user, events, tasks }) {
    const summary = ({ id, type, task_id, payload }) =>
      `${id} ${type} ${task_id ?? ""} ${JSON.stringify(payload)}`;
    const heard = user.events.map(summary);
    const stored = events.map((row) => summary({ ...row, payload: JSON.parse(row.payload) }));
    for (let i = 0; i < Math.max(heard.length, stored.length); i++) {
      if (heard[i] !== stored[i]) return yield `heard "${heard[i]}" in place of "${stored[i]}"`;
    }
    const states = new Map();
    for (const { id, type, task_id, payload } of user.events) {
      if (type !== "task.state_changed") continue;
      if (payload.from !== (states.get(task_id) ?? "queued")) yield `event ${id} skips a move`;
      states.set(task_id, payload.to);
    }
    for (const { id, state } of tasks.values()) {
      if (states.get(id) !== state) yield `no event says that task ${id} is ${state}`;
    }
  },

  *"the database is intact"({ query, runs, tasks }) {
    for (const { integrity_check: verdict } of query("PRAGMA integrity_check")) {
      if (verdict !== "ok") yield verdict;
    }
    for (const { table } of query("PRAGMA foreign_key_check")) yield `a stray row in ${table}`;
    for (const run of runs.filter((run) => run.state === "running")) {
      const { state } = tasks.get(run.task_id);
      if (state !== "awaiting_children") yield `run ${run.id} is open in a task that is ${state}`;
    }
  },
};

function contentsOf(stage, { branch_name, worktree_path }) {
  const git = (...args) => stage.git(args, worktree_path);
  const files = {};
  for (const entry of git("grep", "-z", "", branch_name, "--", ":!README.md").split("\n")) {
    const [name, line] = entry.slice(branch_name.length + 1).split("\0");
    files[name] = name in files ? `${files[name]}\n${line}` : line;
  }
  const merges = Number(git("rev-list", "--count", "--merges", "--first-parent", branch_name));
  return { files, merges, status: git("status", "--porcelain") };
}

function repeated(items) {
  return [...Map.groupBy(items, (item) => item)].filter(([, all]) => all.length > 1)
    .map(([item]) => item);
}

import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { Store } from "../../src/store/store.ts";
import { scratch } from "./scratch.ts";

const EVER = { since: 0, until: 9e12, project_id: 1 };

const page = (filter) => ({ tasks }) => tasks.list({ limit: 50, ...filter });

/** What the daemon asks at every start, step, pass or listing, with the index that must answer. */
const HOT = {
  "a page of tasks": [page({}), "tasks_unarchived"],
  "a page of a project's tasks": [page({ project_id: 1 }), "tasks_unarchived_in"],
  "a page in one state": [page({ state: "blocked", project_id: 1 }), "tasks_by_state"],
  "a page of the archive": [page({ archived: "true", archivedBefore: 5 }), "tasks_archived"],
  "a page of a project's archive": [page({ archived: "true", project_id: 1 }), "tasks_archived_in"],
  "the head of the queue": [({ tasks }) => tasks.nextInQueue(1, 0, []), "tasks_in_queue"],
  "the next hold to end": [({ tasks }) => tasks.nextHoldEnd(0), "tasks_on_hold"],
  "pauses to grant": [({ tasks }) => tasks.queuedWithPause(), "tasks_pausing"],
  "the slots in use": [({ tasks }) => tasks.slotHolders(), "tasks_by_state"],
  "parents that wait": [({ tasks }) => tasks.inState("awaiting_children"), "tasks_by_state"],
  "a branch's owner": [({ tasks }) => tasks.branchOwner(1, "b"), "workspaces_by_branch"],
  "a task's lanes": [({ tasks }) => tasks.children(1), "tasks_by_parent"],
  "the worktrees": [({ workspaces }) => workspaces.onDisk(), "workspaces_on_disk"],
  "a task's workspace": [({ workspaces }) => workspaces.ofTask(1), "workspaces_of_tasks"],
  "a chat's workspaces": [({ workspaces }) => workspaces.ofChat(1), "workspaces_of_chats"],
  "landed tasks to archive": [({ tasks }) => tasks.toArchive(), "tasks_to_archive"],
  "the tasks that come after others": [({ tasks }) => tasks.dependents(), "tasks_dependent"],
  "those to land by themselves": [({ tasks }) => tasks.toLand(), "tasks_to_land"],
  "the tries that were not picked": [({ tasks }) => tasks.passedOver(), "tasks_passed_over"],
  "the worktrees at rest": [({ tasks }) => tasks.atRestOnDisk(500), "workspaces_on_disk"],
  "the owners of folders": [({ tasks }) => tasks.existing([1]), "PRIMARY KEY"],
  "the branches in use": [({ tasks }) => tasks.branchesInUse(1), "tasks_unarchived_in"],
  "what a task and its lanes cost": [({ runs }) => runs.costOfTree(1), "tasks_by_parent"],
  "the tasks that steps created": [({ tasks }) => tasks.createdUnder(1), "tasks_by_creator"],
  "a task's totals": [({ runs }) => runs.totals(1), "runs_of_tasks"],
  "a task's open runs": [({ runs }) => runs.open(1), "runs_open"],
  "the runs that a crash cut short": [({ runs }) => runs.executing(), "runs_open"],
  "a task's processes": [({ runs }) => runs.marked({ task_id: 1 }), "runs_marked"],
  "a chat's latest turn": [({ runs }) => runs.latestTurn(1), "runs_of_chats"],
  "leftover processes": [({ runs }) => runs.markedOfEnded(), "runs_marked"],
  "a page of events": [({ events }) => events.page(0, 256), "PRIMARY KEY"],
  "a page of a task's events": [({ events }) => events.page(0, 256, 1), "events_by_task"],
  "a page of statistics": [({ history }) => history.runs(EVER).next(), "spend_by_time"],
  "what today has cost": [({ spend }) => spend.costSince(1), "spend_by_time"],
  "what a session has used": [
    ({ spend }) => spend.inSession("s", 1, [1]),
    "spend_of_sessions",
  ],
  "a page of a trigger's firings": [
    ({ ledger }) => ledger.page("t", { limit: 5, outcome: "fired" }),
    "trigger_deliveries_by_outcome",
  ],
  "the tasks on hold": [({ tasks }) => tasks.onHold(), "tasks_on_hold"],
};

/** As hot, but these sort their answer, which does not grow with the history. */
const SORTED = {
  "what a cap has counted": [({ spend }) => spend.balance("task:1"), "PRIMARY KEY"],
  "why attempts failed": [({ history }) => history.failures(EVER), "runs_failed"],
  "a task's journal": [({ runs }) => runs.ofTask(1), "runs_of_tasks"],
  "a task's descendants": [({ tasks }) => tasks.descendants(1), "tasks_by_parent"],
  "a page of a long listing": [page({ archived: "true", among: [1, 2] }), "PRIMARY KEY"],
  "the landing queue": [({ tasks }) => tasks.landing(), "tasks_landing"],
  "the chats in a turn": [({ chats }) => chats.inTurn(), "chats_by_state"],
};

/** The plan of each statement that `ask` prepares in a fresh store. */
function plansOf(path, ask) {
  using store = new Store(path);
  const { prepare } = DatabaseSync.prototype;
  const steps = [];
  DatabaseSync.prototype.prepare = function (sql) {
    steps.push(...prepare.call(this, `EXPLAIN QUERY PLAN ${sql}`).all().map((row) => row.detail));
    return prepare.call(this, sql);
  };
  try {
    ask(store);
  } finally {
    DatabaseSync.prototype.prepare = prepare;
  }
  return steps.join("\n");
}

/** The indexes that hold every row: to scan one is to read the whole table. */
function fullIndexes(path) {
  new Store(path)[Symbol.dispose]();
  using db = new DatabaseSync(path, { readOnly: true });
  return db.prepare(
    `SELECT list.name FROM sqlite_schema AS owner, pragma_index_list(owner.name) AS list
     WHERE NOT partial`,
  ).all().map(({ name }) => name);
}

Deno.test("hot queries use their indexes, and neither read a whole table nor sort one", async (t) => {
  using dir = scratch();
  // A plan names a table by its alias, so any bare scan counts but that of a recursive query's rows.
  const indexes = fullIndexes(dir.path).join("|");
  const wholeScan = new RegExp(`^SCAN ((?!tree$|chain$)\\w+|.* INDEX (${indexes}))$`, "m");
  for (const [name, [ask, index]] of Object.entries({ ...HOT, ...SORTED })) {
    await t.step(name, () => {
      const plan = plansOf(dir.path, ask);
      assert.match(plan, new RegExp(`USING .*\\b${index}\\b`));
      assert.doesNotMatch(plan, wholeScan);
      if (name in HOT) assert.doesNotMatch(plan, /TEMP B-TREE/);
    });
  }
});

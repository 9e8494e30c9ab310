import assert from "node:assert/strict";
import { DEFAULT_KEYS } from "../../src/config/schema/bindings.ts";
import { ROUTES } from "../../src/contract/routes.ts";
import { availableActions, TASK_STATES } from "../../src/task/states.ts";
import { applies } from "../../src/tui/actions/action.ts";
import { TASK_ACTIONS } from "../../src/tui/actions/all.ts";
import { taskCommands } from "../../src/tui/actions/commands.ts";
import { ENTRIES, operationsOf, readSource as read } from "./operations.ts";

const ALL = "cli tui web";

/** Operations that a client lacks, as it does the same job by another: `[clients, that other]`. */
const DONE_BY = {
  info: ["cli", "doctor"],
  update_status: ["cli", "doctor"],
  config_get: ["web", "setting_list"],
  setting_list: ["cli", "config_get"],
  setting_set: ["cli", "config_patch"],
  orphan_list: ["cli tui", "gc"],
  task_steps: ["tui web", "task_get"],
  // Only a page draws a task's graph; the others list its steps.
  task_workflow: ["cli tui", "task_get"],
  chat_send: ["tui web", "chat_say"],
  subagent_peek: ["tui web", "chat_transcript"],
  // A subagent is a chat that reports to an agent. A person who wants one starts a chat.
  subagent_run: ["tui web", "chat_create"],
  // Saving validates.
  workflow_validate: ["web", "workflow_write"],
};

/** Operations that no person needs in a client: `[why, clients, operations]`. */
const NOT_NEEDED = [
  [
    "For other programs, such as a form-based editor",
    ALL,
    "openapi workflow_schema workflow_patch",
  ],
  ["Another system sends it", ALL, "trigger_push"],
  ["A step or an agent's status line reports it", "tui web", "step_status agent_quota"],
  ["The event stream tells a UI whether the daemon is there", "tui web", "health"],
  ["It is `vincent web`'s half of signing in", "tui web", "web_code_create"],
  ["It is the browser's half of signing in", "cli tui", "web_sign_in"],
  ["It hands over a terminal, which a page cannot", "web", "task_attach task_exec"],
  ["The file itself is opened in the person's editor", "cli tui", "workflow_source workflow_write"],
  ["The list validates a file as the editor saves it", "tui", "workflow_validate"],
  ["A shell edits and removes files", "cli", "trigger_write workflow_delete"],
  [
    "`workflow init`, `validate` and `render`, and `trigger validate`, do it with no daemon",
    "cli",
    "workflow_create workflow_validate resolve trigger_validate",
  ],
];

/** What is wrong between the operations that `client` uses and the two lists above. */
function faultsOf(client, used) {
  const names = (words) => words.split(" ");
  const replaced = Object.entries(DONE_BY).filter(([, [clients]]) =>
    names(clients).includes(client)
  );
  const excused = [
    ...replaced.map(([operation]) => operation),
    ...NOT_NEEDED.flatMap(([, clients, all]) => names(clients).includes(client) ? names(all) : []),
  ];
  const wanted = new Set([
    ...Object.keys(ROUTES).filter((operation) => !excused.includes(operation)),
    ...replaced.map(([, [, other]]) => other),
  ]);
  return [
    ...[...wanted.difference(used)].map((operation) => `${client} lacks ${operation}`),
    ...excused.filter((operation) => used.has(operation) || !(operation in ROUTES))
      .map((operation) => `${client} needs no excuse for ${operation}`),
  ];
}

Deno.test("the CLI, the TUI and the web UI each offer every operation that a person uses", () => {
  const faults = Object.keys(ENTRIES).flatMap((client) => faultsOf(client, operationsOf(client)));
  assert.deepEqual(faults, []);
});

Deno.test("a control that is taken off its page, view or command table is missed", () => {
  const removals = [
    ["web", "src/web/pages/settings/project.tsx", /<RemoveProject [^]*?\/>/, "project_delete"],
    ["web", "src/web/pages/task/actions/bar.tsx", /plain\("skip".*/, "task_skip"],
    ["tui", "src/tui/views/daemon/commands.ts", /.*run: \(\) => repair.*/, "doctor_fix"],
    ["cli", "src/cli/commands/vincent.ts", /gc: .*/, "gc"],
  ];
  for (const [client, path, control, operation] of removals) {
    const without = (file) => file === path ? read(file).replace(control, "") : read(file);
    const faults = faultsOf(client, operationsOf(client, without));
    assert.ok(faults.includes(`${client} lacks ${operation}`), `${operation}: ${faults}`);
  }
});

Deno.test("each action that a state allows is offered in that state, on a key", () => {
  for (const state of TASK_STATES) {
    const available_actions = availableActions(state);
    const offered = TASK_ACTIONS.filter((action) =>
      applies(action, { state, available_actions, landing: null })
    );
    const keys = offered.flatMap(({ key }) => key ?? []);
    const lacking = available_actions.filter((name) =>
      !offered.some((each) => each.name === name && (each.key || /^(priority|rewind)$/.test(name)))
    );
    assert.deepEqual(lacking, [], state);
    assert.equal(new Set(keys).size, keys.length, state);
  }
});

Deno.test("the footer suggests landing only until the task has landed", () => {
  const done = { state: "done", available_actions: ["land"], landing: null, land_failure: null };
  const hint = (task) => taskCommands({}, task).find(({ key }) => key === "land")?.hint;
  assert.equal(hint({ ...done, landed_at: null, landed_sha: null }), "land");
  const [finished_at, landed_at] = ["2026-01-01T10:00:00Z", "2026-01-01T11:00:00Z"];
  assert.equal(hint({ ...done, finished_at, landed_at, landed_sha: "abc1234" }), undefined);
});

Deno.test("the manual lists every operation that can be bound, with its key", () => {
  const lines = read("docs/reference/tui.md").split("\n");
  const isListed = ([operation, key]) =>
    lines.some((line) => line.includes(`\`${operation}\``) && line.includes(`\`${key}\``));
  assert.deepEqual(Object.entries(DEFAULT_KEYS).filter((entry) => !isListed(entry)), []);
});

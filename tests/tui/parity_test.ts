import assert from "node:assert/strict";
import pr from "../../src/cli/commands/github/pr/pr.ts";
import task from "../../src/cli/commands/task/task.ts";
import { DEFAULT_KEYS } from "../../src/config/schema/bindings.ts";
import { ROUTES } from "../../src/contract/routes.ts";
import { availableActions, TASK_STATES } from "../../src/task/states.ts";
import { applies } from "../../src/tui/actions/action.ts";
import { TASK_ACTIONS } from "../../src/tui/actions/all.ts";
import { taskCommands } from "../../src/tui/actions/commands.ts";
import { filesUnder } from "../build/sources.ts";
import { ROOT } from "../kit/program.ts";

const read = (file) => Deno.readTextFileSync(`${ROOT}/${file}`);
const source = [...filesUnder("src/tui"), "src/client/diff.ts"].map(read).join("\n");

/** Commands that are part of a view and no action on a task, with the operation that does each. */
const IN_VIEWS = {
  "task add": "task_create",
  "task ls": "task_list",
  "task show": "task_get",
  "task path": "task_get",
  "task transcript": "task_transcript",
  "task diff": "task_diff",
  "task comment": "task_comment_create",
  "task comments": "task_comment_list",
  "pr show": "task_github_pull",
};
/** One is for scripts, and the other reads a backup. */
const CLI_ONLY = ["task wait", "task import"];

Deno.test("the TUI offers everything that the command line does to a task", () => {
  const commands = Object.entries({ task, pr })
    .flatMap(([group, { subcommands }]) => Object.keys(subcommands).map((name) => [group, name]));
  const missing = commands.filter(([group, name]) => {
    const command = `${group} ${name}`;
    const operation = IN_VIEWS[command] ?? (group === "pr" && `task_github_pull_${name}`);
    if (operation) return !(operation in ROUTES && source.includes(`"${operation}"`));
    return !CLI_ONLY.includes(command) &&
      !TASK_ACTIONS.some((action) => action.name === name.replace("-", "_"));
  });
  assert.deepEqual(missing, []);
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
  const lines = read("docs/tui.md").split("\n");
  const isListed = ([operation, key]) =>
    lines.some((line) => line.includes(`\`${operation}\``) && line.includes(`\`${key}\``));
  assert.deepEqual(Object.entries(DEFAULT_KEYS).filter((entry) => !isListed(entry)), []);
});

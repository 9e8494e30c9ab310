import { agent, command, gate } from "../kit/steps.ts";
import { breakIf, fanOut, group, loop } from "../scenarios/flow/kit/steps.ts";

/** Only a step that is meant to fail has a retry, so one spent on a crash blocks its task. */
const ONCE = { max_retries: 0 };

const sh = (id, script, iteration = "") =>
  command(id, `. "$STAND_INS"; begin ${iteration}; toil; ${script}`, ONCE);
const ask = (id, prompt, more) => agent(id, prompt, { agent: "stand-in", ...ONCE, ...more });
const drafted = (file, iteration = "") =>
  ask("draft", `draft ${file} ${iteration}`, {
    check: `. "$STAND_INS"; toil; grep -qx final ${file}`,
    max_retries: 1,
  });
const SAVE = sh("save", "save");
const lane = (id, script = "", more = {}) => ({
  id,
  steps: [sh("work", `${script} echo ${id} > ${id}; save`)],
  ...more,
});
export const named = (...files) => Object.fromEntries(files.map((file) => [file, file]));

const CLASH = {
  steps: [
    fanOut("split", [lane("a", "echo a > shared;"), lane("b", "echo b > shared;")], {
      merge: { on_conflict: "agent", agent: ask("resolve", "resolve shared") },
    }),
  ],
  files: { ...named("a", "b"), shared: "a\nb" },
  merges: 2,
};

/** The base that tasks land on, apart from main so that the others' files stay predictable. */
export const TRUNK = "trunk";
const LAND_CHECK = '. "$STAND_INS"; begin; toil; ! grep -q "^[<=>]" roll';

/** Each notes the worktree that it ran in. */
export const PROJECT = {
  check: LAND_CHECK,
  setup: '. "$STAND_INS"; furnish setup',
  teardown: '. "$STAND_INS"; furnish teardown',
};

const WRITE_OWN = "write task{{.Task.ID}}";
const ON_TRUNK = { base_branch: TRUNK };
const UNCHECKED = { check: false };

/**
 * By workflow: its steps, and more for the `request` that creates it. Those with `files` need nothing
 * of the user, and that is what their branch holds in the end. `failures` are meant to happen.
 */
export const LOAD = {
  checked: {
    steps: [ask("write", "write notes"), drafted("essay"), SAVE],
    files: { ...named("notes"), essay: "final" },
    failures: ["check_failed"],
  },
  gated: {
    steps: [sh("serve", "litter; echo before > before"), gate("review"), SAVE],
    files: named("before"),
  },
  looped: {
    steps: [
      loop("rounds", { count: 5 }, [
        sh("mark", "echo mark{{.Loop.Index}} > mark{{.Loop.Index}}", "{{.Loop.Index}}"),
        drafted("round{{.Loop.Index}}", "{{.Loop.Index}}"),
        breakIf("enough", "{{eq .Loop.Index 2}}"),
      ]),
      SAVE,
    ],
    files: { ...named("mark1", "mark2"), round1: "final", round2: "final" },
    failures: ["check_failed", "check_failed"],
  },
  grouped: {
    steps: [
      group("both", [sh("x", "litter; echo x > x"), ask("y", "write y"), drafted("z")]),
      SAVE,
    ],
    files: { ...named("x", "y"), z: "final" },
    failures: ["check_failed"],
  },
  staged: {
    steps: [
      fanOut("split", [lane("a"), lane("b", "litter;"), lane("c", "cp a d;", { needs: ["a"] })]),
    ],
    files: { ...named("a", "b", "c"), d: "a" },
    merges: 3,
  },
  eager: {
    steps: [
      sh("before", "echo uncommitted > uncommitted"),
      fanOut("split", [lane("a"), lane("b"), lane("c", "cp a d;", { needs: ["a"] })], {
        schedule: "eager",
      }),
      SAVE,
    ],
    files: { ...named("a", "b", "c", "uncommitted"), d: "a" },
    merges: 3,
  },
  clash: CLASH,
  "clash-and-go-on": { ...CLASH, steps: [...CLASH.steps, SAVE] },
  // Cursor is given its MCP server in a file of the worktree, which the commit must not find.
  wired: {
    steps: [ask("write", "write", { agent: "cursor" }), SAVE],
    files: named("wired"),
  },
  // Every one adds a line to the same file, so that many landings need their resolver.
  signed: {
    steps: [
      ask("write", WRITE_OWN),
      sh("sign", "grep -qx task{{.Task.ID}} roll || echo task{{.Task.ID}} >> roll"),
    ],
    request: ON_TRUNK,
  },
  // Its description names a file of the task before it.
  linked: {
    steps: [ask("write", WRITE_OWN, { check: "test -e ./{{.Task.Description}}" })],
    request: ON_TRUNK,
  },
  uncommitted: { steps: [ask("write", "write try{{.Task.ID}}")] },
  saved: { steps: [SAVE] },
  asking: { steps: [ask("ask", "inquire", { agent: "claude" }), SAVE] },
  reviewed: { steps: [ask("write", "write essay"), SAVE, gate("review")], request: UNCHECKED },
  briefed: { steps: [ask("read", "read brief"), SAVE], request: UNCHECKED },
  capped: {
    steps: ["spend", "more"].map((id) => ask(id, "work", { agent: "claude" })),
    request: { ...UNCHECKED, max_task_cost_usd: 0.5 },
  },
  // The user sends these back, so their attempts are not held to the ledger.
  talked: { steps: [ask("listen", "listen well")], request: UNCHECKED, steered: true },
  rewound: {
    steps: [ask("base", "write base"), ask("mark", "write first"), SAVE],
    request: UNCHECKED,
    steered: true,
  },
  troubled: {
    steps: [
      sh("wait", 'until [ -e "$SCRATCH/go/$VINCENT_TASK_ID" ]; do sleep 0.1; done'),
      gate("review"),
      sh("need", "test -e fixed"),
      SAVE,
    ],
    request: UNCHECKED,
    steered: true,
    failures: ["nonzero_exit"],
  },
  attended: {
    steps: [ask("work", "work", { agent: "claude", project_check: true })],
    request: { check: 'if [ -e by-hand ]; then touch "$SCRATCH/checked/$VINCENT_TASK_ID"; fi' },
    steered: true,
  },
  // Runs until it is cancelled, so that most recoveries have a tree to end.
  endless: { steps: [sh("serve", "litter; hang")] },
};

import assert from "node:assert/strict";
import { CURATED_CATALOGS } from "../../src/workflow/catalog.ts";
import {
  checkSelections,
  extraWorkDefaults,
  resolveSelection,
} from "../../src/workflow/selection.ts";
import { agent, command, fanOut, refusal, valid, withSteps } from "./support.ts";

const opus = { agent: "claude", model: "opus" };

/** The step, the task and the defaults, then the agent, model and effort with their sources. */
const RESOLUTIONS = [
  [{}, {}, {}, "claude/adapter /adapter /adapter"],
  [{ agent: "cursor" }, {}, {}, "cursor/step auto/adapter /adapter"],
  [{ effort: "low" }, { model: "haiku" }, opus, "claude/workflow haiku/task low/step"],
  [{ agent: "codex" }, {}, opus, "codex/step /adapter /adapter"],
  [{}, { agent: "codex" }, opus, "codex/task /adapter /adapter"],
  [{}, { agent: "claude", model: "" }, opus, "claude/task opus/workflow /adapter"],
  [{ agent: "codex" }, { model: "haiku" }, opus, "codex/step /adapter /adapter"],
  [{ agent: "codex" }, { model: "x" }, { effort: "low" }, "codex/step x/task low/workflow"],
  [
    { inherited: [{ effort: "low" }, { agent: "codex", effort: "high" }] },
    {},
    opus,
    "codex/workflow /adapter low/workflow",
  ],
  [
    { inherited: [{ agent: "codex", model: "x" }] },
    { agent: "claude" },
    opus,
    "claude/task opus/workflow /adapter",
  ],
];

for (const [step, task, defaults, expected] of RESOLUTIONS) {
  Deno.test(`${JSON.stringify({ step, task, defaults })} resolves to ${expected}`, () => {
    const { agent, model, effort } = resolveSelection(step, defaults, task, CURATED_CATALOGS);
    const shown = [agent, model, effort].map(({ value, source }) => `${value}/${source}`);
    assert.equal(shown.join(" "), expected);
  });
}

const check = (task, ...steps) =>
  checkSelections(valid(withSteps(...steps)), { restricted: false, ...task }, CURATED_CATALOGS);
const inLane = (keys, step) => fanOut("f", `{id: l, steps: [${step}], ${keys}}`);
const asking = agent("a", "on_input: require");

const REFUSALS = [
  [{ agent: "codx" }, command("a"), /unknown agent "codx"; did you mean "codex"/],
  [{ agent: "codex", model: "opus" }, agent("a"), /"opus" belongs to claude/],
  [{ model: "--force" }, agent("a"), /"--force" would be read as an option/],
  [{ effort: "minimal" }, command("a"), /"minimal" belongs to codex and pi/],
  [{ agent: "codex" }, agent("a", "model: opus"), /not to codex/],
  [{ agent: "codex" }, asking, /step "a".*cannot ask/],
  [{ agent: "codex" }, inLane("", asking), /cannot ask/],
  [{ restricted: true }, inLane("agent: pi", agent("a")), /"pi" cannot run restricted/],
];

for (const [task, step, words] of REFUSALS) {
  Deno.test(`a task with ${JSON.stringify(task)} is refused with ${words}`, () => {
    assert.throws(() => check(task, step), refusal(words));
  });
}

Deno.test("a repair is restricted if its step is, or if every agent is", () => {
  const careful = agent("careful", "permission_mode: restricted");
  const modes = (...steps) => {
    const workflow = valid(withSteps(...steps));
    return workflow.steps.map((step) => extraWorkDefaults(workflow, step).permission_mode);
  };
  assert.deepEqual(modes(careful, command("c")), ["restricted", "restricted"]);
  assert.deepEqual(modes(careful, agent("a"), command("c")), ["restricted", undefined, undefined]);
  assert.deepEqual(modes(command("c")), [undefined]);
});

Deno.test("creation accepts what may yet work", () => {
  assert.deepEqual(check({}, asking), []);
  assert.deepEqual(check({ agent: "codex" }, inLane("agent: claude", asking)), []);
  assert.deepEqual(check({ effort: "minimal" }, agent("a", "agent: codex")), []);
  assert.deepEqual(check({}, agent("a", "agent: pi, permission_mode: restricted")), []);
});

Deno.test("a model that no catalog lists is one warning, however many steps use it", () => {
  assert.deepEqual(check({ model: "next" }, agent("a"), agent("b")), [
    'model "next" is in no agent\'s catalog; it is passed to claude as written',
  ]);
});

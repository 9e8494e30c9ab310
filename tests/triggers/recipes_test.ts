import assert from "node:assert/strict";
import { LIMITS, TOP_LEVEL } from "../../src/triggers/file/keys.ts";
import { parseTrigger } from "../../src/triggers/file/parse.ts";
import { judge } from "../../src/triggers/judge/judge.ts";
import { parseFeed } from "../../src/triggers/sources/command.ts";
import { changesOf } from "../../src/triggers/sources/github-changes.ts";
import { occurrenceEvent } from "../../src/triggers/sources/schedule.ts";
import { read } from "../docs/pages.ts";

const GUIDE = read("docs/guides/triggers.md");
const REFERENCE = read("docs/reference/triggers.md");
const NO_PAST = {
  isUsed: () => false,
  firedInLastHour: () => 0,
  taskOn: () => 4,
  inFlight: () => [],
};
const ISSUE = {
  number: 1234567,
  title: "Slow",
  labels: ["agent"],
  updated_at: "2031-03-04T00:00:00Z",
};
const created = { project_id: 1, restricted: true };

/** For each recipe: an event from its source, and the key and request that it should give. */
const SAMPLES = {
  "label-to-task": [changesOf(ISSUE).at(-1).event, "issue:1234567", "/v1/tasks", {
    ...created,
    title: "#1234567 Slow",
    github_issue: 1234567,
    paused: true,
    max_task_cost_usd: 5,
  }],
  "nightly-sweep": [
    occurrenceEvent(Date.parse("2031-03-04T01:30Z"), "Europe/Paris"),
    "2031-03-04",
    "/v1/tasks",
    { project_id: 1, title: "Remove dead code (2031-03-04)", max_task_cost_usd: 3 },
  ],
  "red-ci": [
    parseFeed('{"branch":"vincent/4-x","id":"9","url":"URL"}').events[0],
    "run:9",
    "/v1/tasks/4/follow_up",
    { prompt: "CI failed on this branch: URL. Find the cause, fix it and commit.", paused: true },
  ],
};

Deno.test("each recipe is valid, and makes the request that it promises", () => {
  const recipes = [...GUIDE.matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) => parseTrigger(text));
  assert.deepEqual(recipes.flatMap(({ errors }) => errors), []);
  assert.deepEqual(recipes.map(({ trigger }) => trigger.id), Object.keys(SAMPLES));
  for (const { trigger } of recipes) {
    const [event, ...expected] = SAMPLES[trigger.id];
    const { outcome, dedupe_key, action } = judge(trigger, event, NO_PAST).judgement;
    assert.deepEqual([outcome, dedupe_key, action.path, action.body], ["fired", ...expected]);
  }
});

Deno.test("the reference names every top-level key and limit", () => {
  const keys = [...Object.keys(TOP_LEVEL), ...Object.keys(LIMITS).map((key) => `limits.${key}`)];
  assert.deepEqual(keys.filter((key) => !REFERENCE.includes(`| \`${key}`)), []);
});

/** What a run has spent, and whether it counts as a success, where no recording shows it. */

import assert from "node:assert/strict";
import { tellsOfOutage } from "../../src/agents/stream/outage.ts";
import { Bench } from "./kit/bench.ts";
import { argsOf, print, recording, replay } from "./kit/replay.ts";

const result = (fields) => ({ type: "result", subtype: "success", result: "Done.", ...fields });
const system = (subtype, fields) => ({ type: "system", subtype, ...fields });
const shells = (count) =>
  system("background_tasks_changed", { tasks: Array(count).fill({ task_type: "local_bash" }) });
const event = (type, fields) => ({ type: "stream_event", event: { type, ...fields } });

Deno.test("a resumed claude's totals count once, whether they run on or start at zero", async () => {
  await using bench = new Bench();
  const total = (cost, inputTokens) =>
    result({ total_cost_usd: cost, modelUsage: { m: { inputTokens, outputTokens: 0 } } });
  const usedBefore = { costUsd: 0.3, inputTokens: 100, outputTokens: 0 };
  for (const [version, expected] of [["2.1.221", [0.8, 400]], ["2.1.303", [0.5, 300]]]) {
    bench.install(
      "claude",
      `[ "$1" = --version ] && { echo ${version}; exit; }
      ${print(total(0.5, 250))}; ${print(total(0.8, 400))} # ${"-".repeat(expected[1])}`,
    );
    const run = await bench.run("claude", { resume: "s1", usedBefore });
    assert.deepEqual([run.costUsd, run.inputTokens], expected);
  }
});

Deno.test("claude's tokens are told as they stream, and the pieces are not stored", async () => {
  await using bench = new Bench();
  const message = (id) => ({ id, content: [], usage: { input_tokens: 100, output_tokens: 1 } });
  const call = (id) => [
    event("message_start", { message: message(id) }),
    event("content_block_delta", { delta: { text: "a piece" } }),
    { type: "assistant", message: message(id) },
    { type: "assistant", message: message(id) },
    event("message_delta", { usage: { output_tokens: 20 } }),
  ];
  const first = result({ total_cost_usd: 0.5, usage: { input_tokens: 100, output_tokens: 20 } });
  const stream = [...call("a"), first, system("init"), ...call("b"), ...call("c")];
  const told = [];
  const agent = replay(bench, "claude", stream, { after: "exit 9" });
  const run = await bench.run(agent, {}, { onSpend: (usage) => told.push(usage) });

  const usage = { inputTokens: 300, outputTokens: 60, costUsd: 0.5, costIncomplete: true };
  assert.deepEqual(told.at(-1), usage);
  assert.doesNotMatch(run.raw, /stream_event|a piece/);
});

Deno.test("claude's budget is ours only if it has spent what we gave it", async () => {
  await using bench = new Bench();
  const spent = result({ subtype: "error_max_budget_usd", is_error: true, total_cost_usd: 0.6 });
  const agent = replay(bench, "claude", [spent], { exit: 1 });
  assert.equal((await bench.run(agent, { budgetUsd: 0.5 })).verdict.kind, "budget_spent");
  assert.match(argsOf(bench).join(" "), /--max-budget-usd 0\.5$/);
  assert.equal((await bench.run(agent, { budgetUsd: 5 })).verdict.kind, "failed");
  assert.equal((await bench.run(agent)).verdict.kind, "failed");
});

Deno.test("a result that stops at a tool call does not pass", async () => {
  await using bench = new Bench();
  const claude = replay(bench, "claude", [result({ stop_reason: "tool_use" })]);
  assert.match((await bench.run(claude)).verdict.message, /stopped at a tool call/);
  const stream = recording("pi/tool");
  const cut = stream.slice(0, stream.findIndex(({ type }) => type === "tool_execution_start"));
  assert.equal((await bench.run(replay(bench, "pi", cut))).verdict.reason, "agent_error");
});

Deno.test("a result that is only a limit notice is a limit, error or not", async () => {
  await using bench = new Bench();
  const resetsAt = Math.floor(Date.now() / 1000) + 3600;
  const rejected = { type: "rate_limit_event", rate_limit_info: { status: "rejected", resetsAt } };
  const verdictOf = async (fields) =>
    (await bench.run(replay(bench, "claude", [rejected, result(fields)]))).verdict;
  const notice = "You've hit your session limit · resets 3pm (UTC)";
  for (const fields of [{}, { is_error: true, api_error_status: 429 }]) {
    const verdict = await verdictOf({ result: notice, ...fields });
    assert.deepEqual([verdict.kind, verdict.resetsAt], ["usage_limit", resetsAt * 1000]);
  }
  for (const text of [`The banner now reads: ${notice}`, `${notice}\nis what it printed.`]) {
    assert.equal((await verdictOf({ result: text })).kind, "succeeded");
  }
});

Deno.test("claude is not finished while its background shells are", async (t) => {
  await using bench = new Bench({ lingerMs: 20, remindMs: 300 });
  const waiting = [shells(1), result({ result: "Waiting." })];

  await t.step("it is reminded of them, and its last word counts", async () => {
    const goOn = [shells(0), system("init"), result({ result: "All passed." })].map(print);
    const after = `head -n 1 > "$HOME/reminder"; ${goOn.join("; ")}; cat`;
    const run = await bench.run(replay(bench, "claude", waiting, { after }));
    assert.deepEqual([run.verdict.kind, run.resultText], ["succeeded", "All passed."]);
    assert.match(bench.read("reminder"), /"user".*Stop any that will not end by itself/);
  });

  await t.step("an exit before their end fails", async () => {
    const run = await bench.run(replay(bench, "claude", waiting, { after: "exit 0" }));
    assert.match(run.verdict.message, /started in the background/);
  });

  await t.step("an error does not wait for them", async () => {
    const stream = [shells(1), result({ is_error: true, api_error_status: 529 })];
    assert.equal((await bench.run(replay(bench, "claude", stream))).verdict.kind, "outage");
  });
});

Deno.test("an outage is told from an error that waiting cannot cure", () => {
  const passing = [
    "API Error: Unable to connect to API (ECONNRESET)",
    "unexpected status 503 Service Unavailable: Overloaded, url: http://127.0.0.1:401/v1",
    "We’re currently experiencing high demand, which may cause temporary errors.",
    "stream disconnected before completion: stream closed before response.completed",
    '529 {"type":"error","error":{"type":"overloaded_error"}}',
    "Connection error.",
  ];
  const lasting = [
    "API Error: 400 the tool is overloaded with arguments",
    "429 You exceeded your current quota, please check your plan and billing details",
    "stream disconnected before completion: Incomplete response returned, reason: content_filter",
    "prompt is too long: 500 tokens over the maximum",
  ];
  assert.deepEqual([...passing, ...lasting].filter(tellsOfOutage), passing);
});

Deno.test("a managed claude is started again without the MCP flags that it refuses", async () => {
  await using bench = new Bench();
  const mcp = { url: "http://127.0.0.1:1/mcp/step/1", token: "1.secret" };
  for (
    const [refused, words, isStrict] of [
      ["mcp-config", "You cannot use it when an enterprise MCP config is present", false],
      [" --mcp-config", "--mcp-config is disabled by your organization's managed settings", true],
    ]
  ) {
    bench.install(
      "claude",
      `case "$*" in *"${refused}"*) echo "${words}" >&2; exit 1;; esac
      printf '%s\\n' "$@" > "$HOME/args"; ${print(result())}`,
    );
    const { verdict } = await bench.run("claude", { mcp, restricted: true });
    assert.deepEqual([verdict.kind, argsOf(bench).includes("--strict-mcp-config")], [
      "succeeded",
      isStrict,
    ]);
  }
});

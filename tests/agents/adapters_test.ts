/** What sets each CLI apart, where no recording shows it. */

import assert from "node:assert/strict";
import { readResetTime } from "../../src/agents/adapters/codex/reader.ts";
import { exists } from "../kit/files.ts";
import { isAlive, pidIn, until } from "../kit/wait.ts";
import { Bench } from "./kit/bench.ts";
import { argsOf, print, recording, replay, stdinOf } from "./kit/replay.ts";

const CHOICES = { model: "m", effort: "high", resume: "s1" };
const ARGUMENTS = {
  claude: "-p --output-format stream-json --verbose --include-partial-messages " +
    "--permission-mode default --allowedTools " +
    "Read,Glob,Grep,Edit(./**),Bash(git:*),mcp__vincent__* --input-format stream-json " +
    "--permission-prompt-tool stdio --strict-mcp-config --model m --effort high --resume s1",
  codex:
    'exec --json --sandbox workspace-write -c approval_policy="never" -c allow_login_shell=false -m m ' +
    "-c model_reasoning_effort=high resume s1",
  cursor: "-p --output-format stream-json --trust --model m --sandbox enabled --resume s1",
  pi: "--mode rpc --model m --thinking high --session s1",
};

for (const [name, expected] of Object.entries(ARGUMENTS)) {
  Deno.test(`${name} is told the model, the effort and the session`, async () => {
    await using bench = new Bench();
    await bench.run(replay(bench, name, []), { ...CHOICES, restricted: name !== "pi" });
    assert.equal(argsOf(bench).join(" "), expected);
  });
}

Deno.test("cursor is always given a model, because it remembers the last", async () => {
  await using bench = new Bench();
  await bench.run(replay(bench, "cursor", []));
  assert.match(argsOf(bench).join(" "), /--model auto/);
});

Deno.test("a claude that is too old, too new or of no known version gets plain text", async () => {
  await using bench = new Bench();
  for (const version of ["2.0.77", "3.0.0", "a wrapper"]) {
    const run = await bench.run(replay(bench, "claude", recording("claude/text"), { version }));
    assert.equal(run.verdict.kind, "succeeded");
    assert.equal(bench.read("stdin"), "Do the task.");
    assert.ok(!argsOf(bench).includes("--input-format"));
    assert.equal(
      (await bench.run("claude", { onInput: "require" })).verdict.reason,
      "input_unsupported",
    );
  }
});

for (
  const [adapter, name, sent] of [["claude", "claude/question-withdrawn", /"interrupt"/], [
    "acp",
    "acp/cancel",
    /session\/cancel/,
  ]]
) {
  Deno.test(`${adapter} is interrupted before it is ended, so that it can give its result`, async () => {
    await using bench = new Bench();
    const stream = recording(name);
    const after = `touch "$HOME/busy"; head -n 1 > "$HOME/last"; ${
      print(stream.at(-1))
    }; exec sleep 60`;
    const stop = new AbortController();
    const seen = adapter === "acp" ? stream.slice(0, 3) : stream.slice(0, 2);
    const running = bench.run(replay(bench, adapter, seen, { after }), {}, { signal: stop.signal });
    const heard = () => bench.read("transcript-1.jsonl").split("\n").length > seen.length;
    await until("the agent to be at work", () => exists(`${bench.root}/busy`) && heard());

    stop.abort();

    const run = await running;
    assert.match(bench.read("last"), sent);
    assert.deepEqual([run.verdict, run.costUsd], [
      { kind: "ended" },
      stream.at(-1).total_cost_usd ?? null,
    ]);
    assert.equal(run.ofType("agent.result").length, 1);
  });
}

Deno.test("an agent that exits when interrupted leaves nothing running", async () => {
  await using bench = new Bench();
  const after = `sleep 60 > /dev/null 2>&1 & echo $! > "$HOME/child"; head -n 1`;
  const agent = replay(bench, "claude", recording("claude/edit").slice(0, 2), { after });
  const stop = new AbortController();
  const running = bench.run(agent, {}, { signal: stop.signal });
  const child = await pidIn(`${bench.root}/child`);
  await until("the tool call", () => bench.read("transcript-1.jsonl").includes("tool_use"));

  stop.abort();

  assert.deepEqual((await running).verdict, { kind: "ended" });
  assert.ok(!isAlive(child));
});

Deno.test("a reset time counts only within the next seven days", async () => {
  await using bench = new Bench();
  for (const [days, counts] of [[1, true], [8, false], [-1, false]]) {
    const seconds = Math.floor(Date.now() / 1000) + days * 86_400;
    const line = {
      type: "result",
      is_error: true,
      result: `Claude AI usage limit reached|${seconds}`,
    };
    const { verdict } = await bench.run(replay(bench, "claude", [line], { exit: 1 }));
    assert.deepEqual([verdict.kind, verdict.resetsAt], [
      "usage_limit",
      counts ? seconds * 1000 : undefined,
    ]);
  }
});

Deno.test("what the model wrote does not classify a run that failed afterwards", async () => {
  await using bench = new Bench();
  for (const name of ["claude", "codex", "pi"]) {
    const agent = replay(bench, name, recording(`${name}/talks-about-limits`), { exit: 1 });
    assert.equal((await bench.run(agent)).verdict.reason, "nonzero_exit");
  }
});

Deno.test("codex's reset time is read on a twelve-hour clock, and never guessed", () => {
  const now = Date.parse("2026-03-01T00:00:30Z");
  const read = (time, zone) => readResetTime(`Try again at ${time}.`, now, zone);
  assert.equal(read("12:05 AM", "UTC"), Date.parse("2026-03-01T00:06Z"));
  assert.equal(read("12:05 PM", "UTC"), Date.parse("2026-03-01T12:06Z"));
  assert.equal(read("Mar 2nd, 2026 9:00 AM", ":America/New_York"), Date.parse("2026-03-02T14:01Z"));
  assert.equal(read("9:00 AM", "Nowhere/Land"), undefined);
});

const answer = (result) => ({ jsonrpc: "2.0", id: 0, result });
const update = (update) => ({ jsonrpc: "2.0", method: "session/update", params: { update } });
const HELLO = answer({ protocolVersion: 1, agentCapabilities: { loadSession: true } });

Deno.test("an ACP session is given the model and effort, and its cost counts once", async () => {
  await using bench = new Bench();
  const configOptions = [{ id: "m1", category: "model" }, { id: "e1", category: "thought_level" }];
  const agent = replay(bench, "acp", [
    HELLO,
    answer({ configOptions }),
    answer({ configOptions }),
    answer({ configOptions }),
    ...[0.4, 0.5].map((amount) =>
      update({ sessionUpdate: "usage_update", cost: { amount, currency: "USD" } })
    ),
    answer({ stopReason: "end_turn" }),
  ], { exit: 1 });

  const run = await bench.run(agent, { ...CHOICES, usedBefore: { costUsd: 0.3 } });

  assert.deepEqual([run.verdict, run.costUsd], [{ kind: "succeeded" }, 0.2]);
  assert.deepEqual(stdinOf(bench).slice(2, 4).map(({ params }) => params), [
    { sessionId: "s1", configId: "m1", value: "m" },
    { sessionId: "s1", configId: "e1", value: "high" },
  ]);
});

Deno.test("an ACP agent that cannot go on is ended, and says why", async () => {
  await using bench = new Bench();
  const run = async (stream, request) =>
    (await bench.run(replay(bench, "acp", stream), request)).verdict;
  assert.match((await run([answer({ protocolVersion: 2 })])).message, /speaks version 2/);
  assert.equal((await run([HELLO, answer({})])).reason, "agent_protocol_error");
  assert.equal((await run([answer({ protocolVersion: 1 })], { resume: "s1" })).sessionLost, true);
});

Deno.test("a text agent's result is all that it printed, and its prose the last lines", async () => {
  await using bench = new Bench();
  bench.install("counter", "seq 300; printf last", "text");
  const run = await bench.run("counter");
  assert.equal(run.resultText.split("\n").length, 301);
  assert.deepEqual([run.text.split("\n").length, run.text.slice(-8)], [200, "300\nlast"]);
});

Deno.test("an agent that nothing configures is refused with the nearest name", async () => {
  await using bench = new Bench();
  const { verdict } = await bench.run("cluade");
  assert.equal(verdict.reason, "agent_unavailable");
  assert.match(verdict.message, /did you mean "claude"/);
});

/** Replays every recording of a real CLI through its adapter, with the arguments it was given. */

import assert from "node:assert/strict";
import { Bench } from "./kit/bench.ts";
import { argsOf, recordedText, recording, RECORDINGS, replay, RUNS } from "./kit/replay.ts";

// Reset times count only while they lie ahead, so the clock is put back to the recordings'.
const now = Date.now;
const shift = Date.parse("2026-12-25T08:47:00Z") - now();
Date.now = () => now() + shift;

const ok = (input, output, cost = null) => ({ verdict: "succeeded", usage: [input, output, cost] });
const failed = (verdict, message) => ({ verdict, message });
const ordinary = (message) => failed("nonzero_exit", message);
const loggedOut = (message) => failed("agent_unauthenticated", message);
const lost = (verdict, message) => ({ verdict, message, sessionLost: true });
const limit = (time) => ({ verdict: "usage_limit", resetsAt: time && Date.parse(time) });
const usedBefore = { inputTokens: 100, outputTokens: 20, costUsd: 0.000858 };

const EXPECTED = {
  "claude/background-shell": {
    ...failed("agent_error", /started in the background/),
    lingers: true,
  },
  "claude/bad-model": ordinary(/nope/),
  "claude/credit-low": ordinary(/credit balance/i),
  "claude/edit": ok(300, 60, 0.002574),
  "claude/http-400": ordinary(/400/),
  "claude/http-401": loggedOut(/Invalid API key/),
  "claude/http-429": failed("outage", /Too many requests/),
  "claude/http-429-subscription": failed("outage", /not your usage limit/),
  "claude/mcp": ok(200, 40, 0.001716),
  "claude/not-logged-in": loggedOut(/Please run \/login/),
  "claude/permission-allow": ok(200, 40, 0.001716),
  "claude/permission-concurrent": ok(200, 40, 0.001716),
  "claude/permission-deny": ok(200, 40, 0.001716),
  "claude/plan-mode": ok(300, 60, 0.002574),
  "claude/question": ok(200, 40, 0.001716),
  "claude/question-unattended": ok(200, 40, 0.001716),
  "claude/question-withdrawn": { ...ordinary(/ede_diagnostic/), usage: [100, 20, 0.000858] },
  "claude/restricted-no-input": ok(200, 40, 0.001716),
  "claude/resume": ok(100, 20, 0.000858),
  "claude/resume-first": ok(100, 20, 0.000858),
  "claude/resume-unknown": lost("nonzero_exit", /No conversation found/),
  "claude/retry-then-success": ok(100, 20, 0.000858),
  "claude/root": { ...ordinary(/refuses to run full-auto as root/), hint: /ordinary user/ },
  "claude/subagent-stdin-held": ok(500, 100, 0.00429),
  "claude/talks-about-limits": ok(100, 20, 0.000858),
  "claude/text": ok(100, 20, 0.000858),
  "claude/tool": ok(200, 40, 0.000858),
  "claude/tool-error": ok(200, 40, 0.001716),
  "claude/usage-limit": limit("2026-12-25T10:46:16Z"),
  "claude/usage-warning": ok(100, 20, 0.000429),

  "codex/credit-low": ordinary(/quota/i),
  "codex/file-change": ok(200, 40),
  "codex/http-400": ordinary(/invalid_request_error/),
  "codex/http-401": loggedOut(/401/),
  "codex/http-429": failed("outage", /429/),
  "codex/mcp": ok(200, 40),
  "codex/mcp-restricted-unapproved": ok(200, 40),
  "codex/missing-key": loggedOut(/MOCK_API_KEY/),
  "codex/not-logged-in": loggedOut(/401/),
  "codex/plan": ok(200, 40),
  "codex/quota": { quota: [["5h", 28], ["7d", 53]] },
  "codex/quota-not-logged-in": { quota: [] },
  "codex/restricted": ok(400, 80),
  "codex/resume": ok(100, 20),
  "codex/resume-first": ok(100, 20),
  "codex/resume-unknown": lost("nonzero_exit", /no rollout found/),
  "codex/resume-unknown-name": lost("agent_error", /no longer has the session nope/),
  "codex/retry-then-success": ok(100, 20),
  "codex/talks-about-limits": ok(100, 20),
  "codex/text": ok(100, 20),
  "codex/tool": ok(200, 40),
  "codex/tool-error": ok(200, 40),
  "codex/unknown-model": ok(200, 40),
  "codex/usage-limit": limit("2026-12-25T10:47:00Z"),
  "codex/usage-limit-no-reset": limit(undefined),
  "codex/usage-limit-weekly": { ...limit("2026-12-28T08:47:00Z"), zone: "Asia/Tokyo" },

  "pi/http-401": loggedOut(/invalid x-api-key/),
  "pi/http-429": failed("outage", /^429/),
  "pi/mcp": ok(200, 40, 0.001299),
  "pi/not-logged-in": loggedOut(/No API key found/),
  "pi/resume": ok(100, 20, 0.0006495),
  "pi/resume-first": ok(100, 20, 0.0006495),
  "pi/resume-other-cwd": lost("agent_error", /different project/),
  "pi/resume-unknown": lost("nonzero_exit", /No session found/),
  "pi/retry-then-success": ok(100, 20, 0.0006495),
  "pi/talks-about-limits": ok(100, 20, 0.0006495),
  "pi/text": ok(100, 20, 0.0006495),
  "pi/tool": ok(200, 40, 0.001299),
  "pi/tool-error": ok(200, 40, 0.001299),
  "pi-0.73/http-401": loggedOut(/invalid x-api-key/),
  "pi-0.73/tool": ok(200, 40, 0.001299),

  "acp/cancel": failed("agent_error", /cancelled/),
  "acp/http-401": loggedOut(/API key not valid/),
  "acp/mcp": ok(200, 40),
  "acp/not-logged-in": loggedOut(/API key is missing/),
  "acp/permission-deny": ok(200, 40),
  "acp/resume": ok(100, 20),
  "acp/resume-unknown": lost("agent_error", /Invalid session identifier/),
  "acp/tool": ok(200, 40),
};

const names = [...Deno.readDirSync(RECORDINGS)].filter((entry) => entry.isDirectory)
  .flatMap(({ name }) =>
    [...Deno.readDirSync(new URL(name, RECORDINGS))].map((file) => `${name}/${file.name}`)
  )
  .filter((file) => !file.endsWith(".stdin.jsonl")).map((file) => file.replace(/\.jsonl$/, ""));

Deno.test("every recording has an expectation, and every expectation a recording", () => {
  assert.deepEqual(names.toSorted(), Object.keys(EXPECTED).toSorted());
});

for (const [name, expected] of Object.entries(EXPECTED)) {
  Deno.test(name, () => expected.quota ? checkQuota(name, expected) : checkRun(name, expected));
}

async function checkRun(name, expected) {
  await using bench = new Bench({ lingerMs: expected.lingers ? 50 : undefined });
  const adapter = name.match(/^[a-z]+/)[0];
  const { args, exit, stderr } = RUNS[name];
  const oneWay = adapter === "claude" && !args.includes("--input-format");
  const after = expected.lingers ? "exec sleep 60" : undefined;
  const options = { exit, stderr, after, version: oneWay ? "2.0.9" : undefined };
  const agent = replay(bench, adapter, recording(name), options);
  const resume = resumedBy(name);
  const env = { ...bench.env, TZ: expected.zone ?? "UTC" };

  const run = await bench.run(agent, { env, ...resume && { resume, usedBefore } });

  const { kind, reason, message, hint, sessionLost, resetsAt } = run.verdict;
  assert.equal(reason ?? kind, expected.verdict, message);
  assert.deepEqual([sessionLost, resetsAt], [expected.sessionLost, expected.resetsAt]);
  if (expected.message) assert.match(message, expected.message);
  if (expected.hint) assert.match(hint, expected.hint);
  if (expected.usage) {
    assert.deepEqual([run.inputTokens, run.outputTokens, run.costUsd], expected.usage);
  }
  if (kind === "succeeded") {
    assert.ok(run.sessionId && run.resultText);
    assert.equal(run.ofType("agent.result").at(-1).result_text, run.resultText);
    assert.equal(run.exitCode, 0);
  }
  if (resume && adapter !== "acp") assert.deepEqual(argsOf(bench).slice(-2), args.slice(-2));
}

function resumedBy(name) {
  if (!/\/resume(?!-first)/.test(name)) return undefined;
  if (!name.startsWith("acp/")) return RUNS[name].args.at(-1);
  return recording(`${name}.stdin`)[1].params.sessionId;
}

async function checkQuota(name, expected) {
  await using bench = new Bench();
  Deno.writeTextFileSync(`${bench.root}/answers`, recordedText(name));
  bench.install(
    "codex",
    `[ "$1" = --version ] && { echo codex-cli 0.177.3; exit; }
    echo "$*" >> "$HOME/args"; head -n 3 > "$HOME/stdin"; cat "$HOME/answers" -`,
  );

  const readings = await bench.agents.readQuota();

  const windows = readings.flatMap((reading) => reading.windows);
  assert.deepEqual(windows.map((w) => [w.window, w.used_percent]), expected.quota);
  assert.ok(windows.every((w) => w.resetsAt === 1798196010_000));
  assert.ok(readings.every(({ source }) => source === "codex_app_server"));
  const versionless = (text) => text.replace(/"version":"[^"]*"/, "");
  assert.equal(versionless(bench.read("stdin")), versionless(recordedText(`${name}.stdin`)));
  assert.deepEqual(await bench.agents.readQuota(), []);
  assert.deepEqual(argsOf(bench), ["app-server --stdio"], "it is not asked again so soon");
}

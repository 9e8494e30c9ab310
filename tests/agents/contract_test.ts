/** What holds for every adapter. One that is added to the registry fails here until it has a case. */

import assert from "node:assert/strict";
import { KNOWN_ACP } from "../../src/agents/adapters/acp/known.ts";
import { ADAPTERS } from "../../src/agents/registry.ts";
import { isAlive } from "../kit/wait.ts";
import { Bench } from "./kit/bench.ts";
import { CURSOR_STREAM } from "./kit/cursor-stream.ts";
import { argsOf, recording, replay } from "./kit/replay.ts";

const MIB = 1024 * 1024;
const HANG = "exec sleep 60";

/** A successful run that ends by saying "Done.", and the argument that makes a run full-auto. */
const CASES = {
  claude: { stream: recording("claude/tool"), fullAuto: "--dangerously-skip-permissions" },
  codex: {
    stream: recording("codex/tool"),
    fullAuto: "--dangerously-bypass-approvals-and-sandbox",
  },
  cursor: { stream: CURSOR_STREAM, fullAuto: "--force" },
  pi: { stream: recording("pi/tool") },
  acp: { stream: recording("acp/tool") },
  // Its exit is its only result.
  text: { stream: ["Done."], hasNoResultLine: true },
};

// Those differ from `acp` only in how they are started.
for (const adapter of ADAPTERS.filter((each) => !KNOWN_ACP.includes(each))) {
  const { name } = adapter;
  const { stream, fullAuto, hasNoResultLine } = CASES[name];
  const test = (title, body, ignore) => Deno.test(`${name}: ${title}`, { ignore }, body);

  test("a large prompt arrives on stdin, and the result and usage come back", async () => {
    await using bench = new Bench();
    const prompt = `secret ${"é".repeat(["claude", "acp", "pi"].includes(name) ? 40_000 : MIB)}`;
    const agent = replay(bench, name, stream, { stderr: "a warning\n" });
    let activity = 0;

    const run = await bench.run(agent, { prompt, debug: true }, { onActivity: () => activity++ });

    assert.deepEqual(run.verdict, { kind: "succeeded" });
    assert.deepEqual([run.exitCode, run.resultText], [0, "Done."]);
    assert.match(run.text, /Done\.$/);
    assert.ok(bench.read("stdin").includes(prompt));
    assert.doesNotMatch(bench.read("args"), /secret/);
    assert.deepEqual(run.ofType("vincent.debug")[0].argv.slice(1), argsOf(bench));
    assert.equal(run.ofType("vincent.output")[0].text, "a warning");
    assert.deepEqual(
      [run.inputTokens, run.outputTokens],
      name === "text" ? [null, null] : [200, 40],
    );
    assert.ok(activity > 0);
    const shown = ({ type }) => !/^vincent\.|^agent\.(raw|result|error)$/.test(type);
    assert.deepEqual(
      run.live.filter(({ type }) => type !== "command.output"),
      run.records.filter(shown),
    );
  });

  test("restricted is real, or refused before anything starts", async () => {
    await using bench = new Bench();
    const run = await bench.run(replay(bench, name, stream), { restricted: true });

    if (!adapter.restricted) {
      assert.deepEqual([run.verdict.reason, run.pid], ["restricted_unsupported", undefined]);
    } else if (fullAuto) {
      assert.ok(!argsOf(bench).includes(fullAuto));
      await bench.run(name);
      assert.ok(argsOf(bench).includes(fullAuto));
    } else {
      assert.equal(run.ofType("vincent.input_response")[0].allow, false);
    }
  });

  test("on_input: require is honoured, or refused", async () => {
    await using bench = new Bench();
    const { verdict } = await bench.run(replay(bench, name, stream), { onInput: "require" });
    assert.equal(verdict.reason, adapter.input ? undefined : "input_unsupported");
  });

  test("a missing program is explained, with the setting that fixes it", async () => {
    await using bench = new Bench();
    const agent = replay(bench, name, stream);
    Deno.removeSync(`${bench.root}/${agent}`);

    const { verdict } = await bench.run(agent);

    assert.equal(verdict.reason, "agent_unavailable");
    assert.ok(verdict.message.includes(`${bench.root}/${agent}`));
    assert.ok(verdict.hint.includes(`agents.${agent}.`));
  });

  test("a crash without reading stdin reports the exit code and stderr", async () => {
    await using bench = new Bench();
    const agent = replay(bench, name, stream);
    const protocol = bench.settings[agent].protocol;
    bench.install(agent, "echo 'out of memory' >&2; exit 3", protocol);

    const run = await bench.run(agent, { prompt: "x".repeat(MIB) });

    assert.deepEqual([run.verdict.reason, run.exitCode], ["nonzero_exit", 3]);
    assert.match(run.verdict.message, /out of memory/);
  });

  test("exit 0 without a result is an error", async () => {
    await using bench = new Bench();
    const { verdict } = await bench.run(replay(bench, name, []));
    assert.equal(verdict.reason, "agent_error");
    assert.equal(verdict.message, "stream ended without a result event");
  }, hasNoResultLine);

  test("an agent that stays after its result is ended, and its success stands", async () => {
    await using bench = new Bench({ lingerMs: 50 });
    const run = await bench.run(replay(bench, name, stream, { after: HANG }));
    assert.deepEqual([run.verdict, run.inputTokens], [{ kind: "succeeded" }, 200]);
    assert.ok(!isAlive(run.pid));
  }, hasNoResultLine);

  test("an abort ends the process", async () => {
    await using bench = new Bench();
    const stop = new AbortController();
    const agent = replay(bench, name, stream.slice(0, 1), { after: HANG });

    const run = await bench.run(agent, {}, { signal: stop.signal, onActivity: () => stop.abort() });

    assert.deepEqual([run.verdict, run.exitCode], [{ kind: "ended" }, null]);
    assert.ok(!isAlive(run.pid));
  });

  test("a full transcript ends the process", async () => {
    await using bench = new Bench();
    const agent = replay(bench, name, stream, { after: HANG });
    const run = await bench.run(agent, {}, { maxBytes: 3 });
    assert.equal(run.verdict.reason, "transcript_limit");
  });

  test("noise, and a line of over 16 MiB, are stored and reading goes on", async () => {
    await using bench = new Bench();
    const agent = replay(bench, name, stream);
    const { protocol } = bench.settings[agent];
    Deno.renameSync(`${bench.root}/${agent}`, `${bench.root}/inner`);
    Deno.writeTextFileSync(`${bench.root}/long`, `${"x".repeat(17 * MIB)}\n`);
    const noise = `[ "$1" = --version ] || { cat "$HOME/long"; printf '{"cut\\377\\n'; }`;
    bench.install(agent, `${noise}\nexec "$HOME/inner" "$@"`, protocol);

    const run = await bench.run(agent);

    assert.deepEqual(run.verdict, { kind: "succeeded" });
    assert.equal(run.raw.indexOf("\n"), 17 * MIB);
    assert.match(run.ofType("vincent.error")[0].error, /16 MiB was cut/);
    assert.ok(run.records.some(({ line, text }) => (line ?? text) === '{"cut\ufffd'));
  });
}

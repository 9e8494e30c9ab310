/** What the ACP agents that need no configuration do in ways of their own. */

import assert from "node:assert/strict";
import { listAgents } from "../../src/agents/registry.ts";
import { loadStrictly } from "../../src/config/load.ts";
import { Bench } from "./kit/bench.ts";
import { argsOf, replay } from "./kit/replay.ts";

const answer = (result) => ({ jsonrpc: "2.0", id: 0, result });
const opening = (
  name,
) => [answer({ protocolVersion: 1, agentInfo: { name } }), answer({ sessionId: "s" })];
const says = (text, _meta) => ({
  jsonrpc: "2.0",
  method: "session/update",
  params: {
    update: { sessionUpdate: "agent_message_chunk", content: { type: "text", text }, _meta },
  },
});
const END = answer({ stopReason: "end_turn" });

Deno.test("each is found on the PATH, and trusts a worktree unless it is restricted or a fork's", async () => {
  await using bench = new Bench();
  bench.env.PATH = `${bench.root}:${bench.env.PATH}`;
  const after = `env | grep -E '^(GEMINI|OPENCODE|COPILOT)_' > "$HOME/env"; cat > /dev/null`;
  const [trusted, restricted, fork] = [{}, { restricted: true }, { fork: true }];
  for (
    const [name, request, expected] of [
      ["gemini", trusted, /^--acp GEMINI_CLI_TRUST_WORKSPACE=true$/],
      ["gemini", fork, /^--acp GEMINI_CLI_TRUST_WORKSPACE=false$/],
      ["opencode", trusted, /^acp$/],
      ["opencode", restricted, /^acp (?=.*"bash":"ask")(?=.*DISABLE_PROJECT_CONFIG=1)/s],
      ["copilot", trusted, /^--acp COPILOT_ALLOW_ALL=true$/],
      ["copilot", restricted, /^--acp COPILOT_ALLOW_ALL=false$/],
      ["qwen", trusted, /^--acp --approval-mode yolo$/],
      ["qwen", restricted, /^--acp --approval-mode default --allowed-mcp-server-names vincent$/],
    ]
  ) {
    replay(bench, "acp", [...opening(name), says("Done."), END], { after });
    Deno.renameSync(`${bench.root}/my-acp`, `${bench.root}/${name}`);
    delete bench.settings[name];
    assert.equal((await bench.run(name, request)).resultText, "Done.");
    assert.match([...argsOf(bench), bench.read("env")].join(" ").trim(), expected);
  }
});

Deno.test("an entry with a command takes the place of the one that is built in", () => {
  const source = "agents: {gemini: {command: [npx, gemini, --acp], protocol: acp}}";
  const { agents } = loadStrictly("config.yaml", new TextEncoder().encode(source));
  const found = listAgents(agents).filter(({ name }) => name === "gemini");
  assert.deepEqual(found.map(({ adapter, command }) => [adapter.name, ...command]), [[
    "acp",
    "npx",
    "gemini",
    "--acp",
  ]]);
});

Deno.test("an error in Copilot's prose fails the run, and a refused key is known by its words", async () => {
  await using bench = new Bench();
  const reason = async (name, ...lines) => {
    const { verdict } = await bench.run(replay(bench, "acp", [...opening(name), ...lines]));
    return verdict.reason ?? verdict.kind;
  };
  const refused = "Error: Authentication failed with provider at http://127.0.0.1 (HTTP 401).";
  assert.equal(await reason("Copilot", says(refused), END), "agent_unauthenticated");
  assert.equal(await reason("Copilot", says("Error: 400 bad"), END), "agent_error");
  assert.equal(await reason("Copilot", says("Error: "), says("was the cause."), END), "succeeded");
  assert.equal(await reason("another", says("Error: 400 bad"), END), "succeeded");
  const error = { code: -32603, message: "Internal error: invalid x-api-key" };
  assert.equal(await reason("OpenCode", { jsonrpc: "2.0", id: 0, error }), "agent_unauthenticated");
});

Deno.test("Qwen Code's tokens are added up over its model calls", async () => {
  await using bench = new Bench();
  const call = says("", { usage: { inputTokens: 100, outputTokens: 20 } });
  const run = await bench.run(
    replay(bench, "acp", [...opening("qwen-code"), call, says("Done."), call, END]),
  );
  assert.deepEqual([run.resultText, run.inputTokens, run.outputTokens], ["Done.", 200, 40]);
});

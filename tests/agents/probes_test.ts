import assert from "node:assert/strict";
import { isAlive, pidIn } from "../kit/wait.ts";
import { Bench } from "./kit/bench.ts";
import { print, recording, replay } from "./kit/replay.ts";

const CLAUDE_HELP = `Options:
  --effort <level>        Effort level (choices: "low",
                          "ultra")
  --model <model>         Use an alias (e.g. 'fable' or
                          'opus') or a model's full name.
  -n, --name <name>       A name, such as 'mine'

Commands:
  auth                    Manage authentication`;

/** A program that logs each call, and runs the shell text given for its first argument. */
function stage(bench, name, answers) {
  const cases = Object.entries(answers).map(([first, script]) => `${first}) ${script};;`);
  bench.install(name, `echo "$*" >> "$HOME/calls"\ncase "$1" in\n${cases.join("\n")}\nesac`);
}

const calls = (bench) => bench.read("calls").trimEnd().split("\n");
const values = (choices) => choices.map(({ value, source }) => `${value}:${source}`).join(" ");
const describe = async (bench, name, options) =>
  (await bench.agents.describe(options)).find((agent) => agent.name === name);

const CLAUDE = {
  "--version": print("2.1.358 (Claude Code)"),
  "--help": print(CLAUDE_HELP),
  auth: `cat "$HOME/login"; exit 1`,
};
const setLogin = (bench, text) => Deno.writeTextFileSync(`${bench.root}/login`, text);

function minutesLater(minutes) {
  const { now } = Date;
  Date.now = () => now() + minutes * 60_000;
  return { [Symbol.dispose]: () => Date.now = now };
}

Deno.test("agents that are not installed are listed with their curated catalogs", async () => {
  await using bench = new Bench();
  bench.install("mine", `touch "$HOME/ran"`, "text");

  const [claude, ...others] = await bench.agents.describe();

  assert.deepEqual(others.map(({ name }) => name), [
    "codex",
    "cursor",
    "pi",
    "mine",
    "gemini",
    "opencode",
    "copilot",
    "qwen",
  ]);
  assert.deepEqual([claude.available, claude.logged_in, claude.input_verdict], [
    false,
    null,
    "unknown",
  ]);
  assert.match(claude.error, /no executable at .*claude/);
  assert.equal(values(claude.models), "sonnet:curated opus:curated haiku:curated");
  assert.deepEqual([others[3].available, others[3].models], [true, []]);
  assert.throws(() => bench.read("ran"), "a text agent is never started by a probe");
});

Deno.test("claude is probed once, and again when its file changes or on request", async () => {
  await using bench = new Bench();
  stage(bench, "claude", CLAUDE);
  setLogin(bench, '{"loggedIn": true}');
  assert.equal(bench.agents.catalogs()[0].input, "unknown");

  const [claude] = await Promise.all([describe(bench, "claude"), describe(bench, "claude")]);
  await describe(bench, "claude");

  assert.deepEqual(calls(bench), ["--version", "--help", "auth status"]);
  assert.deepEqual([claude.version, claude.version_verdict, claude.logged_in], [
    "2.1.358",
    "tested",
    true,
  ]);
  assert.equal(values(claude.models), "fable:cli opus:cli sonnet:curated haiku:curated");
  assert.match(values(claude.efforts), /^low:cli ultra:cli medium:curated/);
  assert.equal(bench.agents.catalogs()[0].input, "supported");

  await describe(bench, "claude", { refresh: true });
  assert.equal(calls(bench).length, 6);
  stage(bench, "claude", { ...CLAUDE, "--version": "echo 3.0.0" });
  const upgraded = await describe(bench, "claude");
  assert.deepEqual([upgraded.version_verdict, upgraded.input_verdict], ["untested", "unsupported"]);
});

Deno.test("the login is asked again after five minutes, and no answer keeps the old", async () => {
  await using bench = new Bench();
  stage(bench, "claude", CLAUDE);
  const after = async (minutes, answer) => {
    using _clock = minutesLater(minutes);
    setLogin(bench, answer);
    return (await describe(bench, "claude")).logged_in;
  };
  assert.equal(await after(0, '{"loggedIn": true}'), true);
  assert.equal(await after(4, '{"loggedIn": false}'), true);
  assert.equal(await after(6, "network down"), true);
  assert.equal(await after(12, '{"loggedIn": false}'), false);
});

Deno.test("a failed probe serves the curated catalog, and is tried again in a minute", async () => {
  await using bench = new Bench();
  stage(bench, "claude", { ...CLAUDE, "--help": `cat "$HOME/help"` });
  const failed = await describe(bench, "claude");
  assert.deepEqual([failed.available, failed.logged_in, failed.models.length], [true, null, 3]);
  assert.match(failed.probe_error, /^--help exited with code 1/);

  Deno.writeTextFileSync(`${bench.root}/help`, CLAUDE_HELP);
  assert.ok((await describe(bench, "claude")).probe_error);
  using _clock = minutesLater(1);
  assert.equal((await describe(bench, "claude")).probe_error, null);
});

Deno.test("a wrapper is not sent subcommands that it could take for a prompt", async () => {
  await using bench = new Bench();
  stage(bench, "claude", { "--version": "echo 2.1.0", "--help": "echo see the author" });
  stage(bench, "codex", { "--version": "echo my-wrapper 1.0.0" });

  await bench.agents.describe();
  await bench.agents.readQuota();

  assert.deepEqual(calls(bench).sort(), ["--help", "--version", "--version", "login status"]);
});

Deno.test("codex, cursor and pi each say what they offer", async () => {
  await using bench = new Bench();
  const model = (slug, visibility) => ({
    slug,
    visibility,
    supported_reasoning_levels: [{ effort: `${slug}-effort` }],
  });
  stage(bench, "codex", {
    "--version": "echo codex-cli 0.177.3",
    debug: print({ models: [model("shown", "list"), model("hidden", "hide")] }),
    login: "exit 1",
  });
  stage(bench, "cursor", {
    "--version": "echo 2026.08.04-aaa8809",
    models: print("Available models\n\ngpt-5 - GPT-5\nauto - Auto (current)"),
    status: "echo Not logged in",
  });
  stage(bench, "pi", {
    "--version": "echo 0.73.1 >&2",
    "--list-models": `${print("provider   model  context\nanthropic  opus   1M")} >&2`,
  });

  const agents = (await bench.agents.describe()).slice(1, 4);

  assert.deepEqual(agents.map((agent) => [agent.version, agent.logged_in, values(agent.models)]), [
    ["0.177.3", false, "shown:cli"],
    ["2026.08.04-aaa8809", false, "gpt-5:cli auto:cli"],
    ["0.73.1", true, "anthropic/opus:cli"],
  ]);
  assert.match(values(agents[0].efforts), /^shown-effort:cli minimal:curated/);
});

Deno.test("an ACP agent is probed by its handshake", async () => {
  await using bench = new Bench();
  const agent = await describe(bench, replay(bench, "acp", recording("acp/tool").slice(0, 1)));
  assert.deepEqual([agent.version, agent.version_verdict, agent.supports_resume], [
    "0.72.0",
    "tested",
    true,
  ]);
});

Deno.test("a run waits for claude's version and for no other probe", async () => {
  await using bench = new Bench();
  stage(bench, "claude", CLAUDE);
  stage(bench, "pi", {});
  for (const name of ["claude", "claude", "pi"]) await bench.run(name);
  assert.deepEqual(calls(bench).map((call) => call.split(" ")[0]), [
    "--version",
    "-p",
    "-p",
    "--mode",
  ]);
});

Deno.test("a probe that hangs holds up no abort, and is ended on dispose", async () => {
  await using bench = new Bench();
  stage(bench, "claude", {
    "--version": `pwd > "$HOME/cwd"; echo $$ > "$HOME/pid"; exec sleep 60`,
  });
  const stop = new AbortController();
  const run = bench.run("claude", {}, { signal: stop.signal });
  const pid = await pidIn(`${bench.root}/pid`);

  stop.abort();
  assert.deepEqual((await run).verdict, { kind: "ended" });

  await bench.agents[Symbol.asyncDispose]();
  assert.throws(() => Deno.statSync(bench.read("cwd").trim()), Deno.errors.NotFound);
  assert.equal(isAlive(pid), false);
  assert.equal((await describe(bench, "claude")).available, false);
});

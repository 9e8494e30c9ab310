import assert from "node:assert/strict";
import { join } from "node:path";
import defaultFile from "../../embedded/config.yaml" with { type: "text" };
import { homeDirectory } from "../../src/config/dirs.ts";
import { childEnvironment } from "../../src/config/environment.ts";
import { patchFromForm, settingRows } from "../../src/config/form.ts";
import { loadStrictly } from "../../src/config/load.ts";
import { configToJson, settingsIn } from "../../src/config/settings.ts";
import { configEntries, patchFor } from "../../src/config/text.ts";
import { fromData, toData } from "../../src/yaml/data.ts";
import { parseYaml } from "../../src/yaml/parse.ts";

const load = (text) => loadStrictly("config.yaml", new TextEncoder().encode(text));
const shown = (text) => Object.fromEntries(configEntries(configToJson(load(text))));

Deno.test("the default file shows every key with its true default", () => {
  const uncommented = defaultFile.replace(/^# /gm, "");
  assert.deepEqual(load(defaultFile), load(""));
  assert.deepEqual(load(uncommented), load(""));
  const listed = [...settingsIn(toData(parseYaml(uncommented).root))];
  assert.deepEqual(listed.map(({ path }) => path.join(".")).sort(), Object.keys(shown("")).sort());
});

Deno.test("a path or a program may start with ~/, and an argument stays as it is", () => {
  const config = load(`
    worktree_dir: ~/my trees
    backup: {dir: ~/backups}
    agents: {claude: {path: ~/claude}, own: {command: [~/own, ~/x], protocol: text}}
    notify: {command: [~/tell]}
    container: {runtime: ~/podman}
  `);
  const { worktree_dir, backup, agents, notify, container } = config;
  assert.deepEqual(
    [worktree_dir, backup.dir, agents.claude.path, notify.command[0], container.runtime],
    ["my trees", "backups", "claude", "tell", "podman"].map((name) => join(homeDirectory(), name)),
  );
  assert.deepEqual(agents.own.command, [join(homeDirectory(), "own"), "~/x"]);
  assert.throws(() => load("worktree_dir: ~ann/trees"), /start with ~\//);
});

Deno.test("a form has every key with a meaning, shows no secret, and changes only what is edited", () => {
  const config = load(`
    environment: {inherit: [PATH], set: {TOKEN: hunter2, KEY: "a b"}}
    notify: {command: [curl, hunter2]}
    agents: {my.own: {command: [sh, -c, "a\\nb", "two words", ""], protocol: text}}
  `);
  const rows = settingRows(config, config);
  assert.equal(rows.length, [...settingsIn(config)].length);
  assert.deepEqual(rows.filter(({ meaning }) => !meaning), []);
  assert.doesNotMatch(JSON.stringify(rows), /hunter2/);
  assert.equal(rows.find(({ key }) => key === "defaults.agent_timeout").text, "1h");
  const saving = (key, text, { version } = rows.find((row) => row.key === key)) =>
    [...settingsIn(patchFromForm(config, key, text, version))][0];
  for (const { path, value } of settingsIn(config)) {
    const { key, text } = rows.find(({ key }) => key === path.join("."));
    const sent = saving(key, text);
    assert.deepEqual(sent.setting.kind.read(fromData(sent.value)), value, key);
  }
  assert.deepEqual(
    saving("environment.set", "TOKEN=(hidden)\r\n\r\nNEW = x=y z ").value,
    { TOKEN: "hunter2", NEW: "x=y z" },
  );
  assert.deepEqual(saving("notify.command", "wget\n(hidden 2)").value, ["wget", "hunter2"]);
  assert.throws(() => saving("environment.set", "RENAMED=(hidden)"), /no hidden value to keep/);
  assert.throws(() => saving("notify.command", "(hidden 1) -s"), /no hidden value to keep/);
  assert.throws(() => saving("debug", "true", { version: "old" }), /has been changed since/);
});

Deno.test("the manual names every key", () => {
  const manual = Deno.readTextFileSync(
    new URL("../../docs/reference/configuration.md", import.meta.url),
  );
  const documented = (key) => manual.includes(`\`${key.replace(/^agents\.\w+/, "agents.NAME")}\``);
  assert.deepEqual(Object.keys(shown("")).filter((key) => !documented(key)), []);
});

Deno.test("values are read into milliseconds and bytes, and served in canonical form", () => {
  const config = load(`
    defaults: {agent_timeout: 1.5h, idle_timeout: 0}
    transcript_max_bytes: 3 gb
    environment: {inherit: NONE, set: {PORT: 8080, VERSION: 1.10}}
    notify: {on: [blocked]}
    container: {runtime: " "}
    agents: {mine: {command: [mine, --acp], protocol: acp}}
  `);
  assert.equal(config.defaults.agent_timeout, 5_400_000);
  const json = configToJson(config);
  assert.deepEqual(json.defaults, {
    agent_timeout: "1h30m0s",
    command_timeout: "15m0s",
    input_timeout: "24h0m0s",
    idle_timeout: "0s",
  });
  assert.equal(json.transcript_max_bytes, 3 * 1024 ** 3);
  assert.deepEqual(json.environment, {
    inherit: "none",
    unset: [],
    set: { PORT: "8080", VERSION: "1.10" },
  });
  assert.deepEqual(json.notify.on, ["blocked"]);
  assert.equal(json.container.runtime, "docker");
  assert.equal(
    Object.keys(json.agents).join(" "),
    "claude codex cursor pi gemini opencode copilot qwen mine",
  );
  assert.deepEqual(load(JSON.stringify(json)), config);
});

Deno.test("each fault names its key and line, and how to fix it", () => {
  const faults = {
    "max_paralel_tasks: 2": /unknown key "max_paralel_tasks"; did you mean "max_parallel_tasks"/,
    "agent_timeout: 5m": /did you mean "defaults.agent_timeout"/,
    "defaults.agent_timeout: 5m": /nest each part/,
    "mcp: {enabled: true}": /unknown key "mcp.enabled"/,
    "constructor: 1": /unknown key "constructor"/,
    "max_parallel_tasks: 0": /max_parallel_tasks must be a whole number of at least 1, not 0/,
    'max_parallel_tasks: "2"': /whole number/,
    "max_task_cost_usd: .inf": /max_task_cost_usd must be a number/,
    "debug: yes": /debug must be true or false, not "yes"/,
    "log_level: Info": /log_level must be one of .*did you mean "info"/,
    "defaults: 5": /defaults must be a map/,
    "defaults: {agent_timeout: 60}": /defaults.agent_timeout must be a duration/,
    "defaults: {input_timeout: 0}": /defaults.input_timeout must be longer than 0/,
    "transcript_max_bytes: 1.5GB": /transcript_max_bytes must be a whole number of bytes/,
    "listen: 0.0.0.0:80": /listen must be a loopback address/,
    "listen: 127.0.0.1.example.com:80": /listen must be a loopback address/,
    "listen: localhost:65536": /listen must have a port/,
    "backup: {interval: 30m}": /backup.interval must be 0 \(off\) or at least 1h/,
    "backup: {dir: here}": /backup.dir must be an absolute path/,
    "notify: {on: [done, done]}": /notify.on lists "done" twice/,
    "notify: {on: [blockd]}": /notify.on item 1 .*did you mean "blocked"/,
    "container: {extra_mounts: ['a:/b']}": /container.extra_mounts item 1/,
    "environment: {unset: [A=B]}": /environment.unset item 1/,
    "agents: {mine: {command: [x]}}": /agents.mine.protocol must be set/,
    "agents: {claud: {path: x}}": /did you mean "claude"/,
    "agents: {claude: {command: [x]}}": /unknown key "agents.claude.command"/,
    "branch_template: '{{ .ID'": /branch_template does not compile/,
  };
  for (const [source, pattern] of Object.entries(faults)) {
    assert.throws(() => load(`# settings\n${source}`), pattern);
    assert.throws(() => load(`# settings\n${source}`), /config\.yaml:2: /);
  }
  for (const address of ["localhost:0", "127.1.2.3:65535", "[::1]:80"]) {
    assert.equal(load(`listen: "${address}"`).listen, address);
  }
});

Deno.test("no fault quotes a value of environment.set", () => {
  for (const set of ["hunter2", "[A=hunter2]", "{A=hunter2}", "{A: *hunter2}", "{A: [hunter2]}"]) {
    assert.throws(() => load(`environment: {set: ${set}}`), (e) => !e.message.includes("hunter2"));
  }
});

Deno.test("what config get prints, config set reads back", () => {
  const entries = shown("environment: {inherit: [A, B], set: {Z: a=b, A: ''}}");
  assert.equal(entries["environment.inherit"], "[A B]");
  assert.equal(entries["environment.set"], "A= Z=a=b");
  assert.equal(entries.transcript_max_bytes, "512MB");
  assert.equal(entries["tui.board.group_by"], "project workflow");
  for (const [key, text] of Object.entries(entries)) {
    assert.equal(shown(JSON.stringify(patchFor(key, text)))[key], text);
  }
});

Deno.test("config set takes short spellings, and refuses what it cannot read", () => {
  assert.deepEqual(patchFor("debug", "t"), { debug: true });
  assert.deepEqual(patchFor("notify.on", ""), { notify: { on: [] } });
  assert.deepEqual(patchFor("environment.inherit", "A,B C").environment.inherit, ["A", "B", "C"]);
  assert.throws(() => patchFor("debug", "maybe"), /debug must be true or false/);
  assert.throws(() => patchFor("max_task_cost_usd", ""), /must be a number/);
  assert.throws(() => patchFor("environment.set", "A"), /NAME=VALUE/);
  assert.throws(() => patchFor("loop.max_iteration", "1"), /did you mean "loop.max_iterations"/);
  assert.throws(() => patchFor("loop", "1"), /group of keys: loop.max_iterations/);
});

Deno.test("children inherit, then lose unset, then gain set, and never the starter's context", () => {
  const own = { A: "1", B: "2", C: "3", CLAUDECODE: "1", GIT_DIR: "x", VINCENT_TASK_ID: "7" };
  const child = (inherit) =>
    childEnvironment({ inherit, unset: ["B", "C"], set: { C: "$A" } }, own);
  assert.deepEqual(child("all"), { A: "1", C: "$A" });
  assert.deepEqual(child(["A", "B", "GIT_DIR", "ABSENT"]), { A: "1", C: "$A" });
  assert.deepEqual(child("none"), { C: "$A" });
  assert.deepEqual(child([]), { C: "$A" });
});

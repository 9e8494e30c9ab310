import assert from "node:assert/strict";
import { CURATED_CATALOGS } from "../../src/workflow/catalog.ts";
import { agent, command, fanOut, group, include, loop, parse, withSteps } from "./support.ts";

const top = (keys, ...steps) => `${withSteps(...steps.length ? steps : [agent("a")])}${keys}\n`;
const field = (keys) => top(`fields: [{name: f, ${keys}}]`);
const lanes = (...list) => withSteps(fanOut("f", ...list));
const lane = (id, more = "") => `{id: ${id}, workflow: x, ${more}}`;
const fan = (keys) => withSteps(`{id: f, type: fan_out, ${keys}}`);
const merge = (keys) => fan(`lanes: [${lane("a")}], merge: {${keys}}`);
const looping = (keys) => withSteps(`{id: l, type: loop, steps: [${command("a")}], ${keys}}`);
const gate = (more = "") => `{id: m, type: manual, instructions: Look, ${more}}`;
const condition = "{id: c, type: condition, if: 'true'}";
const run = (text) => withSteps(`{id: a, type: command, run: '${text}'}`);

/** Each row is a source with exactly one error: its path, and words that its message must have. */
const ERRORS = [
  ["- a list", undefined, /expected a workflow.*not a list/],
  [`steps: [${command("a")}]`, "name", /required/],
  [`name: My flow\nsteps: [${command("a")}]`, "name", /no space.*try "my-flow"/],
  [`name: a\\b\nsteps: [${command("a")}]`, "name", /slash/],
  ["name: w", "steps", /required/],
  ["name: w\nsteps: []", "steps", /must not be empty/],
  ["name: w\nsteps: {id: a}", "steps", /expected a list, not a mapping/],
  ["name: w\nsteps: [make]", "steps[0]", /expected a step/],
  ["name: w\nsteps: [~]", "steps[0]", /empty/],
  [top("Description: x"), "Description", /letter case.*"description"/],
  [top("triggers: x"), "triggers", /a workflow takes name, description/],
  [withSteps(command("a", "retries: 2")), "steps[0].retries", /did you mean "max_retries"/],
  [top("constructor: x"), "constructor", /unknown key/],
  [top("description: [a]"), "description", /expected text, not a list/],
  [top("platforms: linux"), "platforms", /expected a list/],
  [top("platforms: [linux, macos]"), "platforms[1]", /darwin/],
  [top("platforms: [linux, posix, linux]"), "platforms[2]", /twice/],
  [top("defaults: {x-note: 1}"), "defaults.x-note", /unknown key/],
  [top("defaults: {timeout: 0s}"), "defaults.timeout", /more than zero/],
  [top("defaults: {container: {imgae: x}}"), "defaults.container.imgae", /"image"/],
  [top("defaults: {container: {runtime: a b}}"), "defaults.container.runtime", /one program/],
  [
    top("defaults: {container: {extra_mounts: ['/a:/b:ro', 'a:/b']}}"),
    "defaults.container.extra_mounts[1]",
    /absolute/,
  ],

  [top("fields: [{label: x}]"), "fields[0].name", /required/],
  [top("fields: [{name: Ticket}]"), "fields[0].name", /try "ticket"/],
  [top("fields: [{name: a}, {name: a}]"), "fields[1].name", /duplicate/],
  [field("type: bool, default: true"), "fields[0].type", /did you mean "boolean"/],
  [field("required: yes"), "fields[0].required", /true or false/],
  [field("pattern: '(?=a)', default: b"), "fields[0].pattern", /RE2/],
  [field("type: integer, pattern: a"), "fields[0].pattern", /only for string/],
  [field("values: [a]"), "fields[0].values", /only for enum/],
  [field("multiple: true"), "fields[0].multiple", /only for enum/],
  [field("type: enum, default: a"), "fields[0].values", /required/],
  [field("type: enum, values: [a, b, a]"), "fields[0].values[2]", /twice/],
  [field("type: enum, values: [a, ' ']"), "fields[0].values[1]", /empty/],
  [field("type: enum, values: ['a,b']"), "fields[0].values[0]", /comma/],
  [field("type: enum, values: [[a]]"), "fields[0].values[0]", /expected text/],
  [field("type: enum, values: [a], default: [a]"), "fields[0].default", /multiple/],
  [field("type: enum, values: [a], multiple: true, default: [a, z]"), "fields[0].default", /"z"/],
  [field("type: integer, default: 1.5"), "fields[0].default", /not an integer/],
  [field("pattern: ^a, default: b"), "fields[0].default", /pattern/],
  [field("default: {a: b}"), "fields[0].default", /expected text/],

  [withSteps("{type: command, run: x}"), "steps[0].id", /required/],
  [withSteps(command("Run Tests")), "steps[0].id", /try "run-tests"/],
  [withSteps("{id: a, run: x}"), "steps[0].type", /required: one of agent, command/],
  [withSteps("{id: a}"), "steps[0].type", /required/],
  [withSteps("{id: a, type: shell, run: x}"), "steps[0].type", /"shell" is not one of/],
  [withSteps(loop("l", "{id: a, type: nonsense}")), "steps[0].steps[0].type", /"nonsense"/],
  [withSteps("{id: a, type: agent}"), "steps[0].prompt", /required/],
  [withSteps("{id: a, type: command, run: ' '}"), "steps[0].run", /empty/],
  [withSteps("{id: a, type: manual}"), "steps[0].instructions", /required/],
  [withSteps("{id: a, type: parallel}"), "steps[0].steps", /required/],
  [withSteps("{id: a, type: include}"), "steps[0].workflow", /required/],
  [withSteps("{id: c, type: condition}", command("a")), "steps[0].if", /required/],
  [withSteps(command("a", "prompt: x")), "steps[0].prompt", /only on agent steps/],
  [withSteps(agent("a", "env: {A: b}")), "steps[0].env", /not allowed on an agent step/],
  [withSteps(gate("max_retries: 0")), "steps[0].max_retries", /not allowed on a manual step/],
  [withSteps("{id: i, type: include, workflow: x, if: 'true'}"), "steps[0].if", /not allowed/],
  [looping("count: 1, retry_backoff: 1s"), "steps[0].retry_backoff", /not allowed/],
  [withSteps(command("a", "maxRetries: 1")), "steps[0].maxRetries", /"max_retries"/],
  [withSteps(command("a", "max_retries: -1")), "steps[0].max_retries", /at least 0/],
  [withSteps(command("a", "max_retries: '2'")), "steps[0].max_retries", /remove the quotes/],
  [withSteps(command("a", "max_retries: 1.5")), "steps[0].max_retries", /whole number/],
  [withSteps(command("a", "retry_backoff: -1s")), "steps[0].retry_backoff", /zero or more/],
  [withSteps(command("a", "timeout: 5 M")), "steps[0].timeout", /did you mean "5m"/],
  [withSteps(command("a", "check_timeout: 0")), "steps[0].check_timeout", /more than zero/],
  [withSteps(command("a", "shell: bash")), "steps[0].shell", /sh, pwsh or cmd/],
  [withSteps(command("a", "env: [A=b]")), "steps[0].env", /not a list/],
  [withSteps(command("a", "env: {A=b: c}")), "steps[0].env.A=b", /variable/],
  [withSteps(command("a", "env: {A: [b]}")), "steps[0].env.A", /expected text/],
  [withSteps(agent("a", "permission_mode: full_auto")), "steps[0].permission_mode", /"full-auto"/],
  [withSteps(command("a"), loop("l", command("a"))), "steps[1].steps[0].id", /duplicate/],
  [withSteps(group("a", command("a"))), "steps[0].steps[0].id", /duplicate/],

  [withSteps("{id: b, type: break, if: 'true'}"), "steps[0].type", /outside a loop/],
  [withSteps(group("g", gate())), "steps[0].steps[0].type", /in a parallel group/],
  [withSteps(group("g", condition)), "steps[0].steps[0].type", /only agent, command and include/],
  [withSteps(group("g", group("h", command("a")))), "steps[0].steps[0].type", /not allowed/],
  [withSteps(loop("l", loop("m", command("a")))), "steps[0].steps[0].type", /in a loop/],
  [withSteps(loop("l", fanOut("f", lane("a")))), "steps[0].steps[0].type", /in a loop/],

  [looping(""), "steps[0]", /exactly one.*add one/],
  [looping("count: 1, for_each: a"), "steps[0]", /exactly one.*remove one/],
  [looping("count: many"), "steps[0].count", /whole number/],
  [looping("count: 0"), "steps[0].count", /at least 1/],
  [looping("count: 11"), "steps[0].count", /loop\.max_iterations \(10\)/],
  [looping("count: 3, max_iterations: 2"), "steps[0].count", /max_iterations \(2\)/],
  [looping("count: 30, max_iterations: 0"), "steps[0].max_iterations", /at least 1/],
  [looping("for_each: [a, '']"), "steps[0].for_each[1]", /empty/],
  [looping("for_each: [a, '{{ end }}']"), "steps[0].for_each[1]", /end/],

  [fan(""), "steps[0].lanes", /at least one lane/],
  [fan("lanes: []"), "steps[0].lanes", /at least one lane/],
  [fan(`lane: ${lane("a")}`), "steps[0].for_each", /requires "for_each"/],
  [fan("for_each: x"), "steps[0].lane", /requires "lane"/],
  [fan(`lanes: [${lane("a")}], lane: ${lane("b")}, for_each: x`), "steps[0]", /not both/],
  [fan(`lane: ${lane("A")}, for_each: x`), "steps[0].lane.id", /lower-case/],
  [fan(`lane: ${lane("a", "needs: [a, '{{']")}, for_each: x`), "steps[0].lane.needs[1]", /./],
  [fan(`lane: ${lane("a")}, for_each: x, max_lanes: 0`), "steps[0].max_lanes", /at least 1/],
  [fan(`lanes: [${lane("a")}], schedule: lazy`), "steps[0].schedule", /barrier or eager/],
  [
    fan(`lanes: [${lane("a")}], derived_from: {lane: a, for_each: [b]}`),
    "steps[0].derived_from",
    /snapshot/,
  ],
  [lanes("{id: a}"), "steps[0].lanes[0]", /exactly one/],
  [lanes(lane("a", `steps: [${command("b")}]`)), "steps[0].lanes[0]", /exactly one/],
  [lanes(lane("a"), lane("a")), "steps[0].lanes[1].id", /duplicate/],
  [lanes("{id: a, workflow: dir/x}"), "steps[0].lanes[0].workflow", /slash/],
  [lanes(lane("a", "resolved_from: x")), "steps[0].lanes[0].resolved_from", /snapshot/],
  [lanes(lane("a", "needs: a")), "steps[0].lanes[0].needs", /itself/],
  [lanes(lane("api"), lane("b", "needs: [apu]")), "steps[0].lanes[1].needs", /mean "api"/],
  [
    lanes(lane("a"), lane("b", "needs: [a, c]"), lane("c", "needs: b")),
    "steps[0].lanes[1].needs",
    /cycle: b -> c -> b/,
  ],
  [
    lanes(lane("a", "needs: b"), lane("b", "needs: [a, zzz]")),
    "steps[0].lanes[1].needs",
    /unknown lane/,
  ],
  [
    lanes(`{id: a, steps: [${command("b")}, ${command("b")}]}`),
    "steps[0].lanes[0].steps[1].id",
    /duplicate/,
  ],
  [merge("on_conflict: agent"), "steps[0].merge.agent", /requires "agent"/],
  [merge("agent: {id: r, prompt: x}"), "steps[0].merge.agent", /never run/],
  [merge("on_conflict: Agent, agent: {id: r, prompt: x}"), "steps[0].merge.on_conflict", /case/],
  [merge("on_conflict: agent, agent: {prompt: x}"), "steps[0].merge.agent.id", /required/],
  [merge(`on_conflict: agent, agent: ${command("r")}`), "steps[0].merge.agent.type", /resolver/],
  [
    merge(`on_conflict: agent, agent: ${agent("r", "on_input: require")}`),
    "steps[0].merge.agent.on_input",
    /resolver/,
  ],

  [withSteps(agent("a", "agent: Codex, model: opus")), "steps[0].agent", /case.*"codex"/],
  [top("defaults: {agent: goose}", command("a")), "defaults.agent", /config\.yaml/],
  [lanes(lane("a", "agent: goose")), "steps[0].lanes[0].agent", /unknown agent/],
  [withSteps(group("g", agent("a", "on_input: require"))), "steps[0].steps[0].on_input", /group/],
  [
    top("defaults: {on_input: require}", loop("l", agent("a"), agent("b"))),
    "defaults.on_input",
    /loop/,
  ],
  [withSteps(agent("a", "agent: codex, on_input: require")), "steps[0].agent", /cannot ask/],
  [
    top("defaults: {agent: cursor, on_input: require}", agent("a"), agent("b")),
    "defaults.agent",
    /cannot ask/,
  ],
  [withSteps(agent("a", "agent: codex, model: opus")), "steps[0].model", /belongs to claude/],
  [withSteps(agent("a", "effort: minimal")), "steps[0].effort", /codex and pi, not to claude/],
  [
    top("defaults: {model: opus}", agent("a", "agent: codex"), agent("b", "agent: pi")),
    "defaults.model",
    /not to codex/,
  ],
  [
    lanes(`{id: a, agent: codex, effort: max, steps: [${agent("b")}]}`),
    "steps[0].lanes[0].effort",
    /not to codex/,
  ],
  [
    top("defaults: {container: {image: x}}", command("a", "shell: pwsh")),
    "steps[0].shell",
    /container/,
  ],
  [
    withSteps("{id: i, type: include, workflow: x, resolved_from: [y]}"),
    "steps[0].resolved_from",
    /snapshot/,
  ],
  [withSteps(agent("a", "inherited: [{agent: pi}]")), "steps[0].inherited", /snapshot/],

  [run("echo {{ upper .Task.Title }}"), "steps[0].run", /upper/],
  [withSteps(agent("a", "check: '{{ if true }}'")), "steps[0].check", /./],
  [withSteps(gate("if: '{{ slug .Task.Title }}'")), "steps[0].if", /slug/],
  [lanes(lane("a", "if: '{{'")), "steps[0].lanes[0].if", /./],
];

const reading = (id, other) => command(id, `if: '{{ eq .Steps.${other}.ExitCode 0 }}'`);

const WARNINGS = [
  [withSteps(command("a", "if: .Host.OS == linux")), "steps[0].if", /never gives true/],
  [withSteps(command("a", "if: '${{ eq 1 1 }}'")), "steps[0].if", /text outside/],
  [withSteps(reading("a", "b"), command("b")), "steps[0].if", /not finished/],
  [withSteps(group("g", command("a"), reading("b", "a"))), "steps[0].steps[1].if", /each other/],
  [withSteps(loop("l", command("a")), reading("b", "l")), "steps[1].if", /its members/],
  [
    withSteps(command("a"), fanOut("f", `{id: x, steps: [${reading("b", "a")}]}`)),
    "steps[1].lanes[0].steps[0].if",
    /another task/,
  ],
  [withSteps(command("a"), condition), "steps[1].type", /comes last/],
  [lanes(`{id: a, steps: [${condition}]}`), "steps[0].lanes[0].steps[0].type", /comes last/],
  [withSteps(agent("a", "model: Opus")), "steps[0].model", /no agent's catalog.*"opus"/],
  [
    top("defaults: {effort: extreme}", agent("a"), agent("b", "agent: pi")),
    "defaults.effort",
    /as written/,
  ],
  [run("echo {{ .Task.Titel }}"), "steps[0].run", /Title/],
  [run("echo {{ .Item.id }}"), "steps[0].run", /Item/],
  [
    withSteps(command("build"), gate("if: '{{ eq .Steps.biuld.ExitCode 0 }}'")),
    "steps[1].if",
    /build/,
  ],
  [run('echo {{ (index .Steps "zzz").Result }}'), "steps[0].run", /zzz/],
  [run("{{ .Task.Title }} --now"), "steps[0].run", /raw/],
  [withSteps(agent("a", "check: 'eval {{ .Task.Title }}'")), "steps[0].check", /eval|shell/],
];

const CLEAN = [
  withSteps(command("a", "if: '{{ if .Issue.Number }}true{{ else }}false{{ end }}'")),
  withSteps(loop("l", reading("a", "b"), command("b")), reading("c", "b")),
  withSteps(group("g", command("a")), group("h", reading("b", "a"))),
  withSteps(command("a"), fanOut("f", `{id: a, steps: [${command("a")}, ${gate()}]}`)),
  withSteps(loop("l", command("a"), condition)),
  withSteps(group("g", include("x")), gate("if: '{{ eq .Steps.theirs.ExitCode 0 }}'")),
  withSteps(command("constructor", "env: {A: '{{ not a template'}")),
  withSteps(agent("a", "on_input: require, agent: '', if: ''")),
  top("defaults: {agent: claude, model: opus}", agent("a", "agent: codex")),
  top("defaults: {on_input: require}", loop("l", agent("a", "on_input: wait"), command("b"))),
  top("defaults: {container: {image: ''}}", command("a", "shell: pwsh")),
  looping("count: 50, max_iterations: 50"),
  lanes(lane("a", "fields: {x: '{{ literal'}")),
  field("multiple: false, default: ~"),
];

function expectOnly(findings, path, words, source) {
  const shown = `${source}\n${JSON.stringify(findings, null, 2)}`;
  assert.deepEqual(findings.map((finding) => finding.path), [path], shown);
  assert.match(findings[0].message, words, shown);
  assert.ok(findings[0].line > 0, shown);
}

for (const [source, path, words] of ERRORS) {
  Deno.test(`one error at ${path ?? "the top"} says ${words}`, () => {
    const { errors, workflow } = parse(source);
    expectOnly(errors, path, words, source);
    assert.equal(workflow, undefined);
  });
}

for (const [source, path, words] of WARNINGS) {
  Deno.test(`one warning at ${path} says ${words}`, () => {
    const { errors, warnings, workflow } = parse(source);
    assert.deepEqual([errors, workflow?.name], [[], "w"]);
    expectOnly(warnings, path, words, source);
  });
}

Deno.test("sound workflows that look like faulty ones get no finding", () => {
  for (const source of CLEAN) {
    const { errors, warnings } = parse(source);
    assert.deepEqual([...errors, ...warnings], [], source);
  }
});

Deno.test("an empty file asks for both required keys", () => {
  assert.deepEqual(parse("# nothing yet\n").errors.map(({ path }) => path), ["name", "steps"]);
});

Deno.test("the configuration admits more agents and longer loops", () => {
  const goose = { name: "goose", models: [], efforts: [], defaultModel: "", input: "unknown" };
  const rules = { agents: [...CURATED_CATALOGS, goose], maxIterations: 11 };
  assert.deepEqual(parse(withSteps(agent("a", "agent: goose")), rules).errors, []);
  assert.deepEqual(parse(looping("count: 11"), rules).errors, []);
});

Deno.test("an old claude on this machine does not make a file invalid", () => {
  const agents = CURATED_CATALOGS.map((catalog) => ({ ...catalog, input: "unsupported" }));
  const source = withSteps(agent("a", "agent: claude, on_input: require"));
  assert.deepEqual(parse(source, { agents, maxIterations: 10 }).errors, []);
});

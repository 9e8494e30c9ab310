import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { deno } from "../../scripts/deno.ts";
import { ROOT } from "../kit/program.ts";
import { filesUnder } from "./sources.ts";

const PURE = ["base", "yaml", "template", "workflow", "task", "contract"];
const OUTSIDE = ["disk", "config", "store", "process", "git", "agents", "github"];
const LAYERS = [
  ...PURE,
  ...OUTSIDE,
  "display",
  "registry",
  "authoring",
  "skills",
  "service",
  "workspaces",
  "runs",
  "engine",
  "shipping",
  "chats",
  "triggers",
  "maintenance",
  "daemon",
  "client",
  "web",
  "tui",
  "cli",
];

const layerOf = (file) => /^src\/(\w+)\//.exec(file)?.[1];

/** Each source file's imports, as Deno resolves them. `loaded` is false for a type import. */
function importGraph(entry) {
  const info = deno(["info", "--json", entry], { stderr: "inherit" }).outputSync();
  const local = (url) => url.replace(`${pathToFileURL(ROOT).href}/`, "");
  const { modules } = JSON.parse(new TextDecoder().decode(info.stdout));
  const sources = modules.filter(({ specifier }) => layerOf(local(specifier)));
  return new Map(sources.map(({ specifier, dependencies = [] }) => [
    local(specifier),
    dependencies.map(({ code, type, isDynamic }) => ({
      to: local((code ?? type).specifier),
      loaded: code !== undefined,
      lazy: isDynamic === true,
    })),
  ]));
}

const page = importGraph("src/web/main.tsx");
const graph = new Map([...importGraph("main.ts"), ...page]);
const imports = [...graph].flatMap(([from, edges]) => edges.map((edge) => ({ from, ...edge })));

function assertNone(offends) {
  assert.deepEqual(imports.filter(offends).map(({ from, to }) => `${from} imports ${to}`), []);
}

/** What starting `file` loads at once. */
function loadedBy(file, seen = new Set()) {
  for (const { to, loaded, lazy } of graph.get(file) ?? []) {
    if (loaded && !lazy && !seen.has(to)) loadedBy(to, seen.add(to));
  }
  return seen;
}

Deno.test("every source file is in a known layer, and part of the program", () => {
  const files = filesUnder("src");
  assert.deepEqual(files.filter((file) => !LAYERS.includes(layerOf(file))), []);
  const isCode = (file) => !/^src\/web\/.*\.(css|html|svg|json)$/.test(file);
  assert.deepEqual(files.filter((file) => isCode(file) && !graph.has(file)), []);
});

Deno.test("imports point only to earlier layers", () => {
  assertNone(({ from, to }) => LAYERS.indexOf(layerOf(to)) > LAYERS.indexOf(layerOf(from)));
});

/** Every file that `file` leads to, by imports of any kind. */
function reachedBy(file, seen = new Set()) {
  for (const { to } of graph.get(file) ?? []) if (!seen.has(to)) reachedBy(to, seen.add(to));
  return seen;
}

Deno.test("no module imports itself through others, even for a type", () => {
  const reach = new Map([...graph.keys()].map((file) => [file, reachedBy(file)]));
  assertNone(({ from, to }) => reach.get(to)?.has(from));
});

Deno.test("pure layers reach no file, process, network or database", () => {
  assertNone(({ from, to }) => PURE.includes(layerOf(from)) && to.startsWith("node:"));
  const impure = /\bDeno\.(?!build\b)\w+|\bfetch\(|\bDate\.now\(|new Date\(\)/;
  const offenders = [...graph.keys()].filter((file) =>
    PURE.includes(layerOf(file)) && impure.test(Deno.readTextFileSync(`${ROOT}/${file}`))
  );
  assert.deepEqual(offenders, []);
});

Deno.test("the client, and what every command starts with, load neither zod nor yaml", () => {
  const isHeavy = (module) => /^npm:\/?(zod|yaml)@/.test(module);
  assert.ok([...loadedBy("src/contract/operations.ts")].some(isHeavy));
  const thin = [...filesUnder("src/client"), "src/cli/run.ts"];
  assert.deepEqual(thin.filter((file) => [...loadedBy(file)].some(isHeavy)), []);
});

Deno.test("the web UI loads nothing that a browser lacks, and no schema", () => {
  const loaded = [...loadedBy("src/web/main.tsx")];
  assert.ok(loaded.includes("src/client/client.ts"));
  assert.deepEqual(loaded.filter((module) => /^(node:|npm:\/?(zod|yaml)@)/.test(module)), []);
  // Not every browser in use can parse `using`, and the bundler leaves it in.
  const foreign = /\bDeno\.\w|^\s*(await )?using \w+ =/m;
  const offenders = loaded.filter(layerOf)
    .filter((file) => foreign.test(Deno.readTextFileSync(`${ROOT}/${file}`)));
  assert.deepEqual(offenders, []);
});

// How a repository that has no project file is probably set up and tested.

import { canFail, staticScripts } from "./scripts.ts";

export interface Guess {
  /** The file that implies the check. */
  manifest: string;
  setup?: string;
  check: string;
  /** It may test the wrong code or do more than test, so a person must see it before it runs. */
  doubtful?: boolean;
}

/** The commands that judge the code without running it, and what they need first. */
export interface StaticChecks {
  manifest: string;
  setup?: string;
  lint?: string;
  types?: string;
}

/** The files at the top of a repository. */
export interface TopFiles {
  has(name: string): boolean;
  /** Of one of `MANIFESTS`. */
  text(name: string): string | undefined;
}

interface Ecosystem {
  manifests: string[];
  /** It has no check if the manifest shows no way to test. */
  guess(text: string, files: TopFiles): Partial<Omit<Guess & StaticChecks, "manifest">>;
}

export const GO_CHECK = "go build ./... && go test ./...";

const PYTHON_SETTINGS = [
  "setup.cfg",
  "tox.ini",
  "setup.py",
  "requirements.txt",
  "requirements-dev.txt",
];

/** In order of preference. */
const ECOSYSTEMS: Ecosystem[] = [
  { manifests: ["deno.json", "deno.jsonc"], guess: deno },
  { manifests: ["package.json"], guess: node },
  { manifests: ["Cargo.toml"], guess: cargo },
  {
    manifests: ["go.mod"],
    guess: () => ({ setup: "go mod download", check: GO_CHECK, lint: "go vet ./..." }),
  },
  {
    manifests: ["pytest.ini", "conftest.py", "pyproject.toml"],
    guess: (_, files) => python(files),
  },
  {
    manifests: PYTHON_SETTINGS,
    guess: (text, files) => text.includes("pytest") ? python(files) : {},
  },
  { manifests: ["GNUmakefile", "Makefile", "makefile"], guess: make },
];

export const MANIFESTS = ECOSYSTEMS.flatMap(({ manifests }) => manifests);

/** The best first. */
export function guessCommands(files: TopFiles): Guess[] {
  const found = readManifests(files);
  // `make test` needs whatever the manifest beside it installs.
  const anySetup = found.find(({ setup, doubtful }) => setup && !doubtful)?.setup;
  return found.flatMap(({ check, setup, ...rest }) =>
    check ? { ...rest, check, setup: check.startsWith("make") ? anySetup : setup } : []
  );
}

/** Those of the `preferred` manifest, else of the first that has any. */
export function guessStaticChecks(files: TopFiles, preferred?: string): StaticChecks | undefined {
  const found = readManifests(files).filter(({ lint, types }) => lint || types);
  return found.find(({ manifest }) => manifest === preferred) ?? found[0];
}

function readManifests(files: TopFiles) {
  return ECOSYSTEMS.flatMap(({ manifests, guess }) =>
    manifests.flatMap((manifest) => {
      const text = files.text(manifest);
      return text === undefined ? [] : { manifest, ...guess(text, files) };
    })
  );
}

function deno(text: string, files: TopFiles) {
  const setup = files.has("package.json") ? "deno install" : undefined;
  const { tasks } = parseManifest(text);
  const { lint = "deno lint", types = "deno check ." } = staticScripts(tasks, "deno task");
  if (tasks?.test) return { setup, lint, types, check: "deno task test" };
  // A Node package keeps one too, if it is also published for Deno.
  const isNode = NODE_LOCKS.some(({ locks }) => locks.some((lock) => files.has(lock)));
  return isNode ? {} : { setup, lint, types, check: "deno test" };
}

const NODE_LOCKS = [
  { tool: "pnpm", locks: ["pnpm-lock.yaml"], setup: "pnpm install --frozen-lockfile" },
  { tool: "yarn", locks: ["yarn.lock"], setup: "yarn install --frozen-lockfile" },
  { tool: "bun", locks: ["bun.lock", "bun.lockb"], setup: "bun install --frozen-lockfile" },
  { tool: "npm", locks: ["package-lock.json", "npm-shrinkwrap.json"], setup: "npm ci" },
];

function node(text: string, files: TopFiles) {
  const { scripts, packageManager, dependencies, devDependencies, workspaces } = parseManifest(
    text,
  );
  const locked = NODE_LOCKS.filter(({ locks }) => locks.some((lock) => files.has(lock)));
  const named = NODE_LOCKS.find(({ tool }) => String(packageManager).startsWith(`${tool}@`));
  const manager = named ?? locked[0];
  const tool = manager?.tool ?? "npm";
  const installs = Object.keys({ ...dependencies, ...devDependencies, ...workspaces }).length > 0;
  const unlocked = tool === "npm" ? "npm install --no-package-lock" : `${tool} install`;
  const isBerry = tool === "yarn" && files.has(".yarnrc.yml");
  const exact = manager && locked.includes(manager) &&
    (isBerry ? "yarn install --immutable" : manager.setup);
  const setup = exact || (installs ? unlocked : undefined);

  return { setup, ...staticScripts(scripts, `${tool} run`), ...nodeTest(scripts?.test, tool) };
}

function nodeTest(script: unknown, tool: string) {
  // `npm init` writes a test script that only fails.
  if (typeof script !== "string" || script.includes("no test specified")) return {};
  if (!canFail(script)) return {};
  const check = tool === "bun" ? "bun run test" : `${tool} test`;
  if (/\b(react-scripts|craco) test\b/.test(script)) {
    return { check: `${check}${tool === "npm" ? " --" : ""} --watchAll=false` };
  }
  const neverEnds = /\s--watch(All)?(\s(?!false)|$)|\bng test(?!.*watch)/.test(script);
  return { check, doubtful: neverEnds };
}

function cargo(_: string, files: TopFiles) {
  return {
    setup: `cargo fetch${files.has("Cargo.lock") ? " --locked" : ""}`,
    check: "cargo test",
    // Clippy only warns unless it is told otherwise.
    lint: "cargo clippy --all-targets -- -D warnings",
  };
}

function python(files: TopFiles) {
  const run = (runner: string) => ({ check: `${runner}pytest`, ...pythonTools(files, runner) });
  if (files.has("uv.lock")) return { setup: "uv sync --locked", ...run("uv run ") };
  // The packages installed for these may be the main checkout's, and pass whatever a task does.
  return files.has("poetry.lock")
    ? { setup: "poetry install", ...run("poetry run "), doubtful: true }
    : { ...run(""), doubtful: true };
}

/** Those that the project has a file for, or names in its settings or requirements. */
function pythonTools(files: TopFiles, runner: string) {
  const settings = ["pyproject.toml", ...PYTHON_SETTINGS].map((name) => files.text(name)).join("\n")
    .replace(/#.*/g, "");
  const command = (tool: string, args: string, ...own: string[]) =>
    new RegExp(`(?<![\\w-])${tool}(?![\\w-])`).test(settings) || own.some((name) => files.has(name))
      ? `${runner}${tool}${args}`
      : undefined;
  return {
    lint: command("ruff", " check --no-fix .", "ruff.toml", ".ruff.toml") ??
      command("flake8", "", ".flake8"),
    types: command("mypy", " .", "mypy.ini", ".mypy.ini") ??
      command("pyright", "", "pyrightconfig.json"),
  };
}

function make(text: string) {
  const command = (names: string[]) => {
    const target = names.find((name) => new RegExp(`^${name}\\s*:(?!=)`, "m").test(text));
    return target && `make ${target}`;
  };
  const check = command(["test", "check"]);
  const others = { lint: command(["lint"]), types: command(["typecheck", "type-check"]) };
  return check ? { ...others, check } : { ...others, check: "make", doubtful: true };
}

/** A manifest that says nothing because it cannot be read. */
export function brokenManifest(files: TopFiles): string | undefined {
  return ["deno.json", "deno.jsonc", "package.json"]
    .find((name) => files.has(name) && !parseJson(files.text(name) ?? ""));
}

function parseManifest(text: string) {
  return parseJson(text) ?? {};
}

/** It may have comments and trailing commas. */
function parseJson(text: string): Record<string, Record<string, unknown> | undefined> | undefined {
  const json = text
    .replace(/("(?:[^"\\]|\\.)*")|\/\/.*|\/\*[^]*?\*\//g, "$1")
    .replace(/,(?=\s*[}\]])/g, "");
  try {
    return { ...JSON.parse(json) };
  } catch {
    return undefined;
  }
}

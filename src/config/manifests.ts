// How a repository that has no project file is probably set up and tested.

export interface Guess {
  /** The file that implies the check. */
  manifest: string;
  setup?: string;
  check: string;
  /** It may test the wrong code or do more than test, so a person must see it before it runs. */
  doubtful?: boolean;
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
  guess(text: string, files: TopFiles): Partial<Omit<Guess, "manifest">>;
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
  { manifests: ["go.mod"], guess: () => ({ setup: "go mod download", check: GO_CHECK }) },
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
  const found = ECOSYSTEMS.flatMap(({ manifests, guess }) =>
    manifests.flatMap((manifest) => {
      const text = files.text(manifest);
      return text === undefined ? [] : { manifest, ...guess(text, files) };
    })
  );
  // `make test` needs whatever the manifest beside it installs.
  const anySetup = found.find(({ setup, doubtful }) => setup && !doubtful)?.setup;
  return found.flatMap(({ check, setup, ...rest }) =>
    check ? { ...rest, check, setup: check.startsWith("make") ? anySetup : setup } : []
  );
}

function deno(text: string, files: TopFiles) {
  const setup = files.has("package.json") ? "deno install" : undefined;
  const { tasks } = parseManifest(text);
  if (tasks?.test) return { setup, check: "deno task test" };
  // A Node package keeps one too, if it is also published for Deno.
  const isNode = NODE_LOCKS.some(({ locks }) => locks.some((lock) => files.has(lock)));
  return isNode ? {} : { setup, check: "deno test" };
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

  const script = scripts?.test;
  // `npm init` writes a test script that only fails.
  if (typeof script !== "string" || script.includes("no test specified")) return { setup };
  const check = tool === "bun" ? "bun run test" : `${tool} test`;
  if (/\b(react-scripts|craco) test\b/.test(script)) {
    return { setup, check: `${check}${tool === "npm" ? " --" : ""} --watchAll=false` };
  }
  const neverEnds = /\s--watch(All)?(\s(?!false)|$)|\bng test(?!.*watch)/.test(script);
  return { setup, check, doubtful: neverEnds };
}

function cargo(_: string, files: TopFiles) {
  return { setup: `cargo fetch${files.has("Cargo.lock") ? " --locked" : ""}`, check: "cargo test" };
}

function python(files: TopFiles) {
  if (files.has("uv.lock")) return { setup: "uv sync --locked", check: "uv run pytest" };
  // The packages installed for these may be the main checkout's, and pass whatever a task does.
  return files.has("poetry.lock")
    ? { setup: "poetry install", check: "poetry run pytest", doubtful: true }
    : { check: "pytest", doubtful: true };
}

function make(text: string) {
  const target = ["test", "check"].find((name) => new RegExp(`^${name}\\s*:(?!=)`, "m").test(text));
  return target ? { check: `make ${target}` } : { check: "make", doubtful: true };
}

/** Reads JSON that may have comments and trailing commas. What is not JSON says nothing. */
function parseManifest(text: string): Record<string, { test?: unknown } | undefined> {
  const json = text
    .replace(/("(?:[^"\\]|\\.)*")|\/\/.*|\/\*[^]*?\*\//g, "$1")
    .replace(/,(?=\s*[}\]])/g, "");
  try {
    return { ...JSON.parse(json) };
  } catch {
    return {};
  }
}

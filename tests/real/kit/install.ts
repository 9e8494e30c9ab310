import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { exists } from "../../kit/files.ts";

const ARCH = Deno.build.arch === "aarch64" ? "arm64" : "x64";
const PLATFORM = `${Deno.build.os}-${ARCH}`;

// pi needs Node 22.19, which the machine may not have.
const NODE = PLATFORM === "darwin-arm64" ? `node-bin-${PLATFORM}` : `node-${PLATFORM}`;

export const VERSIONS = {
  ...{ claude: "2.1.358", codex: "0.177.3", pi: "1.10.0", gemini: "0.72.0" },
  ...{ opencode: "1.19.5", copilot: "1.0.102", qwen: "0.24.4" },
};

/** It words a limit differently, and counts a resumed session's cost from zero. */
const OLDER_CLAUDE = "2.1.221";

const PACKAGES = [
  `older-claude@npm:@anthropic-ai/claude-code-${PLATFORM}@${OLDER_CLAUDE}`,
  `@anthropic-ai/claude-code@${VERSIONS.claude}`,
  `@openai/codex@${VERSIONS.codex}`,
  `@earendil-works/pi-coding-agent@${VERSIONS.pi}`,
  `@google/gemini-cli@${VERSIONS.gemini}`,
  `${NODE}@22.23.3`,
];

/** Only for `deno task test:slow`. */
const MORE_PACKAGES = [
  `opencode-${PLATFORM}@${VERSIONS.opencode}`,
  `@github/copilot@${VERSIONS.copilot}`,
  `@qwen-code/qwen-code@${VERSIONS.qwen}`,
];

/**
 * Installs the pinned agent CLIs from npm, unless they are there already, and returns their paths.
 * They go under `VINCENT_TEST_AGENTS_DIR`, by default in /var/tmp: claude is run as another user
 * when the tests run as root, and that user cannot enter root's home.
 */
export async function installAgents() {
  const modules = await provide(PACKAGES);
  return {
    nodeDirectory: `${modules}/${NODE}/bin`,
    compileCache: `${modules}/.cache/compiled`,
    claude: `${modules}/@anthropic-ai/claude-code-${PLATFORM}/claude`,
    olderClaude: `${modules}/older-claude/claude`,
    codex: `${modules}/.bin/codex`,
    pi: `${modules}/.bin/pi`,
    gemini: `${modules}/.bin/gemini`,
  };
}

export async function installMoreAgents() {
  const modules = await provide(MORE_PACKAGES);
  return {
    opencode: `${modules}/opencode-${PLATFORM}/bin/opencode`,
    copilot: `${modules}/.bin/copilot`,
    qwen: `${modules}/.bin/qwen`,
  };
}

export async function provide(packages) {
  const cache = Deno.env.get("VINCENT_TEST_AGENTS_DIR") ?? `/var/tmp/vincent-agents-${Deno.uid()}`;
  const pins = createHash("sha256").update(packages.join(" ")).digest("hex").slice(0, 12);
  const directory = `${cache}/${pins}`;
  Deno.mkdirSync(cache, { recursive: true, mode: 0o755 });
  assert.equal(Deno.lstatSync(cache).uid, Deno.uid(), `${cache} belongs to another user`);

  using lock = Deno.openSync(`${cache}/lock`, { create: true, write: true });
  await lock.lock(true);
  if (!exists(`${directory}/complete`)) await install(directory, packages);
  return `${directory}/node_modules`;
}

/** Install scripts are skipped: the native programs are used from the packages that hold them. */
async function install(directory, packages) {
  Deno.mkdirSync(directory, { recursive: true });
  const quiet = ["--no-audit", "--no-fund", "--loglevel=error"];
  const args = ["install", "--prefix", directory, "--ignore-scripts", ...quiet, ...packages];
  const { success, stderr } = await new Deno.Command("npm", { args, cwd: directory }).output();
  assert.ok(success, `npm could not install the agents: ${new TextDecoder().decode(stderr)}`);
  Deno.writeTextFileSync(`${directory}/complete`, "");
}

// What a strict sandbox opens and hides outside a workspace. Relative paths start at the home.
import { resolve } from "node:path";

type Environment = Record<string, string | undefined>;

const TEMPORARY = ["/tmp", "/var/tmp", "/var/folders"];

const CACHES = [
  // Not every tool heeds XDG_CACHE_HOME.
  ".cache",
  ".yarn/berry",
  ".local/share/pnpm/store",
  ".bun/install/cache",
  ".cargo/registry",
  ".cargo/git",
  "go/pkg",
  ".gradle",
  ".m2/repository",
  ".nuget/packages",
  "Library/Caches",
  "Library/pnpm/store",
];

const CREDENTIALS = [
  ".ssh",
  ".gnupg",
  ".aws",
  ".azure",
  ".kube",
  ".docker",
  ".config/gcloud",
  ".config/gh",
  ".config/git/credentials",
  ".git-credentials",
  ".netrc",
  ".pypirc",
  ".cargo/credentials.toml",
  ".vault-token",
  ".password-store",
  ".local/share/keyrings",
];

/** Where each CLI keeps its login and sessions. It cannot start without the first. */
const AGENT_STATE = new Map<string, (env: Environment) => string[]>([
  ["claude", (env) => [env.CLAUDE_CONFIG_DIR || ".claude", ".claude.json", "Library/Keychains"]],
  ["codex", (env) => [env.CODEX_HOME || ".codex"]],
  ["pi", (env) => [env.PI_CODING_AGENT_DIR || ".pi"]],
  ["gemini", (env) => [`${env.GEMINI_CLI_HOME || "."}/.gemini`]],
  ["cursor", () => [".cursor", ".config/cursor"]],
  ["opencode", (env) => [
    `${env.XDG_DATA_HOME || ".local/share"}/opencode`,
    `${env.XDG_STATE_HOME || ".local/state"}/opencode`,
    `${env.XDG_CONFIG_HOME || ".config"}/opencode`,
  ]],
  ["copilot", (env) => [env.COPILOT_HOME || ".copilot", "Library/Keychains"]],
  ["qwen", (env) => [env.QWEN_HOME || ".qwen"]],
]);

const USUAL_STATE = [".", ".config/", ".local/share/", ".local/state/"];

interface HomeFolders {
  /** Writable, and to be made if they are missing, since nothing inside could make them. */
  needed: string[];
  writable: string[];
  secret: string[];
}

/** `agentNames` is whatever the agent goes by. A check has none. */
export function homeFolders(home: string, env: Environment, agentNames: string[]): HomeFolders {
  const within = (paths: (string | undefined)[]) =>
    paths.flatMap((path) => path ? resolve(home, path) : []);
  const known = agentNames.flatMap((name) => AGENT_STATE.get(name) ?? []).map((state) =>
    state(env)
  );
  const guessed = agentNames.flatMap((name) => USUAL_STATE.map((start) => start + name));
  const others = [...AGENT_STATE].filter(([name]) => !agentNames.includes(name));
  return {
    needed: within([
      env.XDG_CACHE_HOME || ".cache",
      env.npm_config_cache || ".npm",
      ...known.map(([first]) => first),
    ]),
    writable: within([
      ...TEMPORARY,
      env.TMPDIR,
      ...CACHES,
      ...known.length > 0 ? known.flat() : guessed,
    ]),
    secret: within([...CREDENTIALS, ...others.map(([, state]) => state(env)[0])]),
  };
}

import type { Config } from "./settings.ts";

export type Environment = Record<string, string>;

/**
 * What the daemon or a caller carries when an agent CLI, a git hook or another task's step started it. Passed
 * on, these would make an agent refuse to run, or point git and `vincent status` at the wrong place.
 */
const NEVER_INHERITED = [
  "CLAUDECODE",
  "CLAUDE_CODE_ENTRYPOINT",
  "CODEX_SANDBOX",
  "CODEX_SANDBOX_NETWORK_DISABLED",
  "GIT_DIR",
  "GIT_WORK_TREE",
  "GIT_INDEX_FILE",
  "GIT_COMMON_DIR",
  "GIT_PREFIX",
  "VINCENT_TASK_ID",
  "VINCENT_TASK_TITLE",
  "VINCENT_PROJECT_NAME",
  "VINCENT_PROJECT_PATH",
  "VINCENT_WORKTREE",
  "VINCENT_BRANCH",
  "VINCENT_BASE_BRANCH",
  "VINCENT_STEP_ID",
  "VINCENT_STEP_ATTEMPT",
  "VINCENT_WORKFLOW",
  "VINCENT_PORT",
  "VINCENT_CHAT_ID",
  "VINCENT_SUBAGENT",
  "VINCENT_MCP_URL",
  "VINCENT_MCP_TOKEN",
  "VINCENT_RUN",
  "VINCENT_RUN_DATA_DIR",
  "VINCENT_GIT_GUARD",
  "VINCENT_GUARDED_REPOS",
];

/** What a child starts with: the part of `own` that is inherited, less `unset`, plus `set`. */
export function childEnvironment(policy: Config["environment"], own: Environment): Environment {
  const { inherit, unset, set } = policy;
  const dropped = [...NEVER_INHERITED, ...unset, ...Object.keys(set)];
  const inherited = Object.entries(own).filter(([name]) =>
    (inherit === "all" || (inherit !== "none" && namesInclude(inherit, name))) &&
    !namesInclude(dropped, name)
  );
  return { ...Object.fromEntries(inherited), ...set };
}

/** Windows ignores the case of variable names. */
export function namesInclude(names: readonly string[], name: string): boolean {
  if (Deno.build.os !== "windows") return names.includes(name);
  return names.some((other) => other.toUpperCase() === name.toUpperCase());
}

const DELIMITER = Deno.build.os === "windows" ? ";" : ":";

/** `over` laid on `under`, whose PATH is searched after its own. */
export function layEnvironment(under: Environment, over: Environment): Environment {
  const names = Object.keys(over);
  const kept = Object.entries(under).filter(([name]) => !namesInclude(names, name));
  const [first, second] = [over[pathVariable(over)], under[pathVariable(under)]];
  const folders = new Set(`${first}${DELIMITER}${second}`.split(DELIMITER));
  return {
    ...Object.fromEntries(kept),
    ...over,
    ...first && second && { [pathVariable(over)]: [...folders].join(DELIMITER) },
  };
}

/** What a shell would search if it were given no PATH at all. */
const FALLBACK_PATH = Deno.build.os === "windows" ? "" : "/usr/local/bin:/usr/bin:/bin";

export function withFirstOnPath(env: Environment, folder: string): Environment {
  const name = pathVariable(env);
  return { ...env, [name]: `${folder}${DELIMITER}${env[name] || FALLBACK_PATH}` };
}

/** How `env` spells PATH. */
export function pathVariable(env: Environment): string {
  return Object.keys(env).findLast((name) => namesInclude(["PATH"], name)) ?? "PATH";
}

// Every command loads this module, and importing node:path would add 10 ms to each.
import { invalid } from "../base/errors.ts";

export interface Dirs {
  config: string;
  data: string;
}

const WINDOWS = Deno.build.os === "windows";
const SEPARATOR = WINDOWS ? "\\" : "/";
const ABSOLUTE = WINDOWS ? /^([a-z]:)?[\\/]/i : /^\//;
const OVERRIDES = { config: "VINCENT_CONFIG_DIR", data: "VINCENT_DATA_DIR" };

/** Where this user's settings and data live, as absolute paths. */
export function resolveDirs(): Dirs {
  const resolve = (kind: keyof Dirs) => absolute(Deno.env.get(OVERRIDES[kind]) || standard(kind));
  return { config: resolve("config"), data: resolve("data") };
}

export function homeDirectory(): string {
  const variable = WINDOWS ? "USERPROFILE" : "HOME";
  const home = Deno.env.get(variable);
  if (home) return absolute(home);
  throw invalid(`cannot locate your home directory: ${variable} is not set`);
}

/** `path` as a shell would pass it on. Any other than `~` and `~/…` stays as it is. */
export function expandHome(path: string): string {
  return /^~($|\/)/.test(path) || (WINDOWS && path.startsWith("~\\"))
    ? homeDirectory() + path.slice(1)
    : path;
}

/** The variables that give another process these same directories. */
export function dirsEnvironment(dirs: Dirs): Record<string, string> {
  return { [OVERRIDES.config]: dirs.config, [OVERRIDES.data]: dirs.data };
}

export function paths({ config, data }: Dirs) {
  return {
    configFile: join(config, "config.yaml"),
    workflows: join(config, "workflows"),
    triggers: join(config, "triggers"),
    database: join(data, "vincent.db"),
    token: join(data, "token"),
    daemonInfo: join(data, "daemon.json"),
    lock: join(data, "daemon.lock"),
    logs: join(data, "logs"),
    logFile: join(data, "logs", "daemon.log"),
    worktrees: join(data, "worktrees"),
    transcripts: join(data, "transcripts"),
    /** Files that have been sent, and not yet attached. */
    uploads: join(data, "uploads"),
    environments: join(data, "environments"),
    triggerProposals: join(data, "trigger-proposals"),
    /** What to put back in worktrees after a crash. */
    receipts: join(data, "loans"),
    /** By project, the git hooks to put back should a run point them into a worktree. */
    hooks: join(data, "hooks"),
    scratch: join(data, "scratch"),
    bin: join(data, "bin"),
    /** A folder for each agent, and each check in a sandbox, while it runs. */
    running: join(data, "running"),
  };
}

function standard(kind: keyof Dirs): string {
  const forConfig = kind === "config";
  if (WINDOWS) return join(required(forConfig ? "APPDATA" : "LOCALAPPDATA", kind), "vincent");
  if (Deno.build.os === "darwin") {
    const base = join(required("HOME", kind), "Library/Application Support/vincent");
    return forConfig ? base : join(base, "data");
  }
  // The XDG specification has a relative path ignored.
  const xdg = Deno.env.get(forConfig ? "XDG_CONFIG_HOME" : "XDG_DATA_HOME") ?? "";
  if (ABSOLUTE.test(xdg)) return join(xdg, "vincent");
  return join(required("HOME", kind), forConfig ? ".config" : ".local/share", "vincent");
}

function required(variable: string, kind: keyof Dirs): string {
  const value = Deno.env.get(variable);
  if (value) return value;
  throw invalid(`cannot locate the ${kind} directory: ${variable} is not set`, {
    hint: `Set ${variable}, or name the directory in ${OVERRIDES[kind]}`,
  });
}

function absolute(path: string): string {
  const whole = ABSOLUTE.test(path) ? path : join(Deno.cwd(), path);
  const root = whole.match(WINDOWS ? /^([a-z]:)?[\\/]{1,2}/i : /^\//)![0];
  const parts: string[] = [];
  for (const part of whole.slice(root.length).split(WINDOWS ? /[\\/]/ : "/")) {
    if (part === "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return root.replaceAll("/", SEPARATOR) + join(...parts);
}

function join(...parts: string[]): string {
  return parts.join(SEPARATOR);
}

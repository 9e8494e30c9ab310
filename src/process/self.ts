// Commands that must start fast load this module, so it imports nothing from node:.
import { unlessNotFound } from "../disk/absent.ts";
import {
  BUNDLE_FLAGS,
  PACKED_FILE,
  PERMISSION_FLAGS,
  RUNTIME_SETTINGS,
  SAVED_PREFIX,
} from "./launch.ts";

type Environment = Record<string, string>;

const WINDOWS = Deno.build.os === "windows";

/** How to start this same program with `args`. `env` goes on top of the child's environment. */
export function selfCommand(args: readonly string[]): { argv: string[]; env: Environment } {
  const user = userEnvironment();
  const env: Environment = {};
  for (const [name, value] of Object.entries(runtimeSettings())) {
    env[name] = value;
    env[SAVED_PREFIX + name] = name in user ? `=${user[name]}` : "";
  }
  return { argv: [...launcher(), ...args], env };
}

/**
 * The real path of the one file that this program was installed as; undefined when it runs from
 * source or from npm. Whatever outlives a run must name this, as an unpacked bundle may be pruned.
 */
export function installedExecutable(): string | undefined {
  const path = Deno.build.standalone ? Deno.execPath() : packedFile();
  return path && unlessNotFound(() => Deno.realPathSync(path));
}

/** Our environment as the user gave it, without what launching Deno added. */
export function userEnvironment(): Environment {
  const env: Environment = { ...Deno.env.toObject() };
  for (const [key, saved] of Object.entries(env)) {
    if (!key.startsWith(SAVED_PREFIX)) continue;
    const name = key.slice(SAVED_PREFIX.length);
    if (saved === "") delete env[name];
    else env[name] = saved.slice(1);
    delete env[key];
  }
  if ("DENO_NODE_SHIM_ACTIVE" in env) removeFakeNode(env);
  return env;
}

/** Believed only if a launcher of ours set it, since `update` replaces the file that it names. */
export function packedFile(): string | undefined {
  return Deno.env.has(SAVED_PREFIX + PACKED_FILE) ? Deno.env.get(PACKED_FILE) : undefined;
}

export function launcher(): string[] {
  if (Deno.build.standalone) return [Deno.execPath()];
  const fromSource = import.meta.filename?.endsWith(".ts");
  const root = `${import.meta.dirname}/../..`;
  const program = fromSource
    ? ["--quiet", "--config", `${root}/deno.json`, `${root}/main.ts`]
    : [...BUNDLE_FLAGS, Deno.mainModule];
  return [Deno.execPath(), "run", ...PERMISSION_FLAGS, ...program];
}

export function runtimeSettings(): Environment {
  if (Deno.build.standalone) return {};
  const [cache, packed] = [Deno.env.get("DENO_DIR"), packedFile()];
  return {
    ...RUNTIME_SETTINGS,
    ...cache && { DENO_DIR: cache },
    ...packed && { [PACKED_FILE]: packed },
  };
}

/** Deno adds one when it is started without our settings on a machine that has no Node. */
function removeFakeNode(env: Environment): void {
  delete env.DENO_NODE_SHIM_ACTIVE;
  const delimiter = WINDOWS ? ";" : ":";
  const name = Object.keys(env).find((key) => (WINDOWS ? key.toUpperCase() : key) === "PATH");
  if (!name) return;
  const isFake = (dir: string) => /[\\/]node_compat_bin$/.test(dir);
  env[name] = env[name]!.split(delimiter).filter((dir) => !isFake(dir)).join(delimiter);
}

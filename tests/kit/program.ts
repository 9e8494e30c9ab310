import { fileURLToPath } from "node:url";
import { BUNDLE_FLAGS, PERMISSION_FLAGS, RUNTIME_SETTINGS } from "../../src/process/launch.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url)).replace(/[\\/]$/, "");

const built = Deno.env.get("VINCENT_TEST_EXE");

export function denoCache() {
  const info = new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync();
  return JSON.parse(new TextDecoder().decode(info.stdout)).denoDir;
}

/** How to start vincent: the executable or bundle that `VINCENT_TEST_EXE` names, else the source. */
export const PROGRAM = built?.endsWith(".js")
  ? {
    argv: [Deno.execPath(), "run", ...BUNDLE_FLAGS, ...PERMISSION_FLAGS, built],
    env: { ...RUNTIME_SETTINGS, DENO_DIR: denoCache() },
  }
  : built
  ? { argv: [built], env: { XDG_CACHE_HOME: `${ROOT}/.cache/test-exe` } }
  : {
    argv: [
      Deno.execPath(),
      "run",
      "--no-prompt",
      ...["read", "write", "env", "run", "sys", "net"].map((kind) => `--allow-${kind}`),
      `--config=${ROOT}/deno.json`,
      `${ROOT}/main.ts`,
    ],
    env: { DENO_DIR: denoCache(), DENO_NO_UPDATE_CHECK: "1" },
  };

/** Starts a program with exactly this environment, collecting what it prints. */
export function launch([program, ...args], { cwd, env, stdin }) {
  const child = new Deno.Command(program, {
    args,
    cwd,
    env,
    clearEnv: true,
    stdin: stdin === undefined ? "null" : "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const process = { pid: child.pid, stdout: "", stderr: "", code: undefined };
  const collect = async (stream) => {
    for await (const text of child[stream].pipeThrough(new TextDecoderStream())) {
      process[stream] += text;
    }
  };
  const fed = stdin !== undefined && new Blob([stdin]).stream().pipeTo(child.stdin).catch(() => {});
  process.exited = Promise.all([child.status, collect("stdout"), collect("stderr"), fed])
    .then(([{ code }]) => Object.assign(process, { code }));
  process.kill = (signal = "SIGTERM") => {
    try {
      child.kill(signal);
    } catch { /* It has exited already. */ }
    return process.exited;
  };
  return process;
}

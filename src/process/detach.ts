import { withRaisedLimit } from "./open-files.ts";

const COMMAND = "VINCENT_DETACHED_COMMAND";

export interface Detached {
  /** Absent on Windows, where it is not our own child. */
  pid?: number;
  /** Its exit code. */
  exited: Promise<number>;
}

/** Starts this program so that it outlives us and our terminal, with exactly this environment. */
export async function detach(argv: string[], env: Record<string, string>): Promise<Detached> {
  if (Deno.build.os === "windows") return await inHiddenConsole(argv, env);
  const [program, ...args] = Deno.build.standalone ? withRaisedLimit(argv) : argv;
  const { pid, status } = new Deno.Command(program!, {
    args,
    env,
    clearEnv: true,
    // It must not keep the user's directory in use.
    cwd: "/",
    detached: true,
    stdin: "null",
    stdout: "null",
    stderr: "null",
  }).spawn();
  return { pid, exited: status.then(({ code }) => code) };
}

/**
 * A detached program has no console, so each of its children would open a window. Only a child that
 * ends with us can be given a console without one, so that is cmd, whose own child lives on in it.
 */
async function inHiddenConsole(argv: string[], env: Record<string, string>): Promise<Detached> {
  const { spawn } = await import("node:child_process");
  const cmd = `${Deno.env.get("SystemRoot") ?? "C:\\Windows"}\\System32\\cmd.exe`;
  // From a variable, since cmd would expand a % in a path that is on its command line.
  const child = spawn(cmd, ["/D", "/V:OFF", "/C", `set "${COMMAND}=" & %${COMMAND}%`], {
    env: { ...env, [COMMAND]: argv.map((word) => `"${word}"`).join(" ") },
    cwd: "/",
    stdio: "ignore",
    windowsHide: true,
    windowsVerbatimArguments: true,
  });
  await new Promise((resolve, reject) => child.on("spawn", resolve).on("error", reject));
  return { exited: new Promise((resolve) => child.on("exit", (code) => resolve(code ?? 1))) };
}

import process from "node:process";
import { delay } from "../base/timer.ts";
import { isOutOfFiles, noteShortage } from "./open-files.ts";

/** So long that only those which hold each other's files give up. */
const FILES_PATIENCE_MS = 20_000;
const FILES_POLL_MS = 100;

export interface Command {
  file: string;
  args: string[];
  cwd?: string;
  /** The whole environment. */
  env: Record<string, string>;
  /** Give it a pipe to read; otherwise its stdin is empty. */
  stdin?: boolean;
  /** Where the system has process groups. */
  ownGroup?: boolean;
}

export interface Child {
  pid: number;
  stdout: AsyncIterable<Uint8Array>;
  stderr: AsyncIterable<Uint8Array>;
  /** Its exit code, which is 128 + n after signal n. */
  exited: Promise<number>;
  /** A process is free not to read its stdin, so neither of these blocks or throws. */
  write(data: string): void;
  closeStdin(): void;
  kill(): void;
  /** Drops unread input, and lets us exit before it does. */
  release(): void;
}

/** Starts a program, waiting if we have no open files to spare. Undefined if `signal` ends the wait. */
export async function spawn(command: Command, signal?: AbortSignal): Promise<Child | undefined> {
  for (const deadline = performance.now() + FILES_PATIENCE_MS; !signal?.aborted;) {
    try {
      return Deno.build.os === "windows" ? await spawnHidden(command) : spawnPosix(command);
    } catch (error) {
      if (!isOutOfFiles(error)) throw error;
      noteShortage();
      if (performance.now() > deadline) throw error;
      await delay(FILES_POLL_MS, signal);
    }
  }
}

function spawnPosix({ file, stdin, ownGroup, ...options }: Command): Child {
  const child = new Deno.Command(file, {
    ...options,
    clearEnv: true,
    stdin: stdin ? "piped" : "null",
    stdout: "piped",
    stderr: "piped",
    detached: ownGroup,
  }).spawn();
  const input = stdin ? child.stdin.getWriter() : undefined;
  return {
    pid: child.pid,
    stdout: child.stdout,
    stderr: child.stderr,
    exited: child.status.then(({ code }) => code),
    write: (data) => void input?.write(new TextEncoder().encode(data)).catch(() => {}),
    closeStdin: () => void input?.close().catch(() => {}),
    kill: () => child.kill("SIGKILL"),
    release() {
      input?.abort().catch(() => {});
      child.unref();
    },
  };
}

/**
 * In a console of its own that has no window, which `Deno.Command` cannot give. Under a daemon with
 * no console each program would open a window, and under one in a terminal it would hear Ctrl-C.
 */
function spawnHidden({ file, args, cwd, env, stdin }: Command): Promise<Child> {
  // Not imported, so that only Windows takes the time to load it.
  const child = process.getBuiltinModule("node:child_process").spawn(file, args, {
    ...{ cwd, env, windowsHide: true },
    stdio: [stdin ? "pipe" : "ignore", "pipe", "pipe"],
  });
  child.stdin?.on("error", () => {});
  const exited = new Promise<number>((resolve) => child.on("exit", (code) => resolve(code ?? 1)));
  return new Promise((resolve, reject) => {
    child.on("error", reject);
    if (child.pid === undefined) return;
    resolve({
      pid: child.pid,
      // Piped at once, since what nobody is reading when the program exits is thrown away.
      stdout: child.stdout!.pipe(new (process.getBuiltinModule("node:stream").PassThrough)()),
      stderr: child.stderr!.pipe(new (process.getBuiltinModule("node:stream").PassThrough)()),
      exited,
      write: (data) => void child.stdin?.write(data),
      closeStdin: () => void child.stdin?.end(),
      kill: () => void child.kill(),
      release() {
        child.stdin?.destroy();
        child.unref();
      },
    });
  });
}

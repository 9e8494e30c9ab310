import { messageOf } from "../base/errors.ts";
import type { Stream } from "../contract/records.ts";
import type { Unstartable } from "./batch.ts";
import { Pipes } from "./pipes.ts";
import { HOST_PLACE, type Place, type Program } from "./place.ts";

const DEFAULT_GRACE = 10_000;

/** Abort with one of these to choose the time from SIGTERM to SIGKILL. */
export class Stop {
  constructor(readonly graceMs: number) {}
}

export interface Launch extends Program {
  /** The host by default. */
  place?: Place;
  /** It stays in our process group, and hears a terminal's Ctrl-C. That halves the cost of a start. */
  sharesGroup?: boolean;
}

export interface Spawned {
  pid: number;
  /** Queues text for stdin. It never blocks or throws, whatever the process does. */
  write(data: string): void;
  closeStdin(): void;
}

interface Supervision {
  signal: AbortSignal;
  /** Give the process a pipe to read; otherwise its stdin is empty. */
  stdin?: boolean;
  onSpawn?(process: Spawned): void;
  onOutput(stream: Stream, chunk: Uint8Array): void;
}

export type Exit =
  /** `code` is 128 + n after signal n. */
  | { kind: "exited"; code: number }
  /** By the abort signal. The whole tree is gone. */
  | { kind: "ended" }
  | Unstartable;

/** For the record. In a container, an exit that we caused is -1. */
export function exitCode(exit: Exit, place?: Place): number | null {
  if (exit.kind === "exited") return exit.code;
  return exit.kind === "ended" && place?.contained ? -1 : null;
}

/**
 * Runs a program in a process group of its own until it exits or the signal aborts. If a callback
 * throws, the tree is ended and the error is passed on.
 */
export async function supervise(launch: Launch, supervision: Supervision): Promise<Exit> {
  const { signal } = supervision;
  if (signal.aborted) return { kind: "ended" };
  const place = launch.place ?? HOST_PLACE;
  const child = spawn(place, launch, supervision.stdin ?? false);
  if ("kind" in child) return child;

  const interruption = Promise.withResolvers<undefined>();
  const interrupt = () => interruption.resolve(undefined);
  let failure: { error: unknown } | undefined;
  const fail = (error: unknown) => {
    failure ??= { error };
    interrupt();
  };

  signal.addEventListener("abort", interrupt);
  const input = supervision.stdin ? child.stdin.getWriter() : undefined;
  try {
    supervision.onSpawn?.(handle(child.pid, input));
  } catch (error) {
    fail(error);
  }
  const pipes = new Pipes(child, (stream, chunk) => supervision.onOutput(stream, chunk), fail);

  let reaped = false;
  const exited = child.status.finally(() => reaped = true);
  const status = await Promise.race([exited, interruption.promise]);
  signal.removeEventListener("abort", interrupt);
  if (!status) {
    const grace = signal.reason instanceof Stop ? signal.reason.graceMs : DEFAULT_GRACE;
    await place.end({ pid: child.pid, marker: launch.marker, isReaped: () => reaped }, grace);
  }
  input?.abort().catch(() => {});
  await pipes.finish();
  child.unref();

  if (failure) throw failure.error;
  return status ? { kind: "exited", code: status.code } : { kind: "ended" };
}

function spawn(place: Place, program: Launch, stdin: boolean): Deno.ChildProcess | Unstartable {
  const command = place.command(program);
  if (command.kind === "unstartable") return command;
  const { file, args, cwd, env } = command;
  try {
    return new Deno.Command(file, {
      args,
      cwd,
      env,
      clearEnv: true,
      stdin: stdin ? "piped" : "null",
      stdout: "piped",
      stderr: "piped",
      // A group of its own. Windows has none to gain, and would open a console for each grandchild.
      detached: Deno.build.os !== "windows" && !program.sharesGroup,
    }).spawn();
  } catch (error) {
    return { kind: "unstartable", missing: false, message: messageOf(error) };
  }
}

function handle(pid: number, input?: WritableStreamDefaultWriter<Uint8Array>): Spawned {
  // A process is free not to read its stdin, so a broken pipe is nobody's fault.
  return {
    pid,
    write: (data) => void input?.write(new TextEncoder().encode(data)).catch(() => {}),
    closeStdin: () => void input?.close().catch(() => {}),
  };
}

import { messageOf } from "../base/errors.ts";
import { isOutOfFiles } from "./open-files.ts";
import { noteExit } from "./orphans.ts";
import { Pipes } from "./pipes.ts";
import { HOST_PLACE, type LocalPlace, type Place, type Program } from "./place.ts";
import { spawn } from "./spawn.ts";
import type { Exit, Spawned, Supervision } from "./supervision.ts";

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
  /** It leaves no program behind, so its output is awaited to the end, however busy we are. */
  isAlone?: boolean;
}

export type { Exit, Spawned, Supervision };

/** The time from SIGTERM to SIGKILL, for a signal that has aborted. */
export function graceOf({ reason }: AbortSignal): number {
  return reason instanceof Stop ? reason.graceMs : DEFAULT_GRACE;
}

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
  if ("run" in place) return await place.run(launch, supervision);
  const child = await start(place, launch, supervision);
  if ("kind" in child) return child;
  const { pid } = child;
  const trace = { marker: launch.marker, pid, spawnedAt: Date.now() };

  const interruption = Promise.withResolvers<undefined>();
  const interrupt = () => interruption.resolve(undefined);
  let failure: { error: unknown } | undefined;
  const fail = (error: unknown) => {
    failure ??= { error };
    interrupt();
  };

  signal.addEventListener("abort", interrupt);
  if (signal.aborted) interrupt();
  const input = supervision.stdin ? child.stdin.getWriter() : undefined;
  try {
    supervision.onSpawn?.(handle(pid, input));
  } catch (error) {
    fail(error);
  }
  const pipes = new Pipes(child, (stream, chunk) => supervision.onOutput(stream, chunk), fail);

  let reaped = false;
  const exited = child.status.finally(() => {
    reaped = true;
    if (supervision.isSwept) noteExit(trace);
  });
  const status = await Promise.race([exited, interruption.promise]);
  signal.removeEventListener("abort", interrupt);
  if (!status) {
    await place.end({ pid, marker: launch.marker, isReaped: () => reaped }, graceOf(signal));
  }
  input?.abort().catch(() => {});
  await pipes.finish({ isAlone: !!status && (launch.sharesGroup || launch.isAlone) });
  child.unref();

  if (failure) throw failure.error;
  return status ? { kind: "exited", code: status.code } : { kind: "ended" };
}

async function start(
  place: LocalPlace,
  launch: Launch,
  { stdin, signal }: Supervision,
): Promise<Deno.ChildProcess | Exit> {
  const command = place.command(launch);
  if (command.kind === "unstartable") return command;
  const { file, args, cwd, env } = command;
  try {
    const child = await spawn(file, {
      args,
      cwd,
      env,
      clearEnv: true,
      stdin: stdin ? "piped" : "null",
      // A group of its own. Windows has none to gain, and would open a console for each grandchild.
      detached: Deno.build.os !== "windows" && !launch.sharesGroup,
    }, signal);
    return child ?? { kind: "ended" };
  } catch (error) {
    // No fault of the program's, so it must not pass for a failed attempt.
    if (isOutOfFiles(error)) throw error;
    return { kind: "unstartable", missing: false, message: messageOf(error) };
  }
}

function handle(pid: number, input?: WritableStreamDefaultWriter<Uint8Array>): Spawned {
  // A process is free not to read its stdin, so a broken pipe is nobody's fault.
  return {
    pid,
    write: (data) =>
      input?.write(typeof data === "string" ? new TextEncoder().encode(data) : data).catch(
        () => {},
      ),
    closeStdin: () => void input?.close().catch(() => {}),
  };
}

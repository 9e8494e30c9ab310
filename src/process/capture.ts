import { concat } from "../base/bytes.ts";
import { deadline } from "../base/timer.ts";
import type { Stream } from "../contract/records.ts";
import { newMarker } from "./marker.ts";
import type { Place } from "./place.ts";
import { type Exit, type Launch, Stop, supervise } from "./supervise.ts";

/** Enough for git to remove its lock files. */
const GRACE = 2_000;

export interface CaptureOptions {
  cwd?: string;
  env: Record<string, string>;
  /** Past this the tree is ended, and the exit is `ended`. */
  timeoutMs: number;
  stdin?: string | Uint8Array;
  /** May be shared among calls: ending one leaves the others running. */
  marker?: string;
  signal?: AbortSignal;
  place?: Place;
  sharesGroup?: Launch["sharesGroup"];
}

interface Captured {
  exit: Exit;
  stdout: Uint8Array;
  stderr: Uint8Array;
}

/** Runs a short-lived helper, such as git or a version probe, and keeps all that it prints. */
export async function capture(argv: readonly string[], options: CaptureOptions): Promise<Captured> {
  const { env, stdin, place, sharesGroup } = options;
  const timeout = new AbortController();
  using timers = new DisposableStack();
  const chunks: Record<Stream, Uint8Array[]> = { stdout: [], stderr: [] };
  const cwd = options.cwd ?? Deno.cwd();
  const launch = { argv, cwd, env, place, sharesGroup, marker: newMarker(options.marker) };

  const exit = await supervise(launch, {
    signal: options.signal ? AbortSignal.any([options.signal, timeout.signal]) : timeout.signal,
    stdin: stdin !== undefined,
    onSpawn(process) {
      timers.use(deadline(options.timeoutMs, () => timeout.abort(new Stop(GRACE))));
      if (stdin) process.write(stdin);
      process.closeStdin();
    },
    // A copy, or a chunk of one line would keep the whole of the buffer that it was read into.
    onOutput: (stream, chunk) => void chunks[stream].push(chunk.slice()),
  });
  return { exit, stdout: concat(chunks.stdout), stderr: concat(chunks.stderr) };
}

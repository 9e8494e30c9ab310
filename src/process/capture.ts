import { chunksIn, concat, type Data } from "../base/bytes.ts";
import { MIB } from "../base/text.ts";
import { deadline } from "../base/timer.ts";
import { newMarker } from "./marker.ts";
import type { Place } from "./place.ts";
import { type Exit, type Launch, type Spawned, Stop, supervise } from "./supervise.ts";

/** Enough for git to remove its lock files. */
const GRACE = 2_000;
/** A hook can print without end, and its last words are the ones that matter. */
const STDERR_BYTES = MIB;

export interface CaptureOptions {
  cwd?: string;
  env: Record<string, string>;
  /** Past this the tree is ended, and the exit is `ended`. */
  timeoutMs: number;
  stdin?: Data;
  /** Takes the output as it comes, which is then not kept. */
  onStdout?(chunk: Uint8Array): void;
  /** May be shared among calls: ending one leaves the others running. */
  marker?: string;
  signal?: AbortSignal;
  place?: Place;
  sharesGroup?: Launch["sharesGroup"];
  isAlone?: Launch["isAlone"];
}

interface Captured {
  exit: Exit;
  stdout: Uint8Array;
  /** Its end, if it is long. */
  stderr: Uint8Array;
}

/** Runs a short-lived helper, such as git or a version probe, and keeps what it prints. */
export async function capture(argv: readonly string[], options: CaptureOptions): Promise<Captured> {
  const { env, stdin, place, sharesGroup, isAlone } = options;
  const timeout = new AbortController();
  using timers = new DisposableStack();
  const [stdout, stderr]: [Uint8Array[], Uint8Array[]] = [[], []];
  let stderrBytes = 0;
  const cwd = options.cwd ?? Deno.cwd();
  const launch = { argv, cwd, env, place, sharesGroup, isAlone, marker: newMarker(options.marker) };

  const exit = await supervise(launch, {
    signal: options.signal ? AbortSignal.any([options.signal, timeout.signal]) : timeout.signal,
    stdin: stdin !== undefined,
    onSpawn(process) {
      timers.use(deadline(options.timeoutMs, () => timeout.abort(new Stop(GRACE))));
      // Input that cannot be read ends early, which the program reports.
      feed(process, stdin).catch(() => {}).finally(() => process.closeStdin());
    },
    onOutput(stream, chunk) {
      if (stream === "stdout" && options.onStdout) return options.onStdout(chunk);
      // A copy, or a chunk of one line would keep the whole of the buffer that it was read into.
      if (stream === "stdout") return void stdout.push(chunk.slice());
      stderr.push(chunk.slice());
      stderrBytes += chunk.length;
      while (stderrBytes > STDERR_BYTES && stderr.length > 1) stderrBytes -= stderr.shift()!.length;
    },
  });
  return { exit, stdout: concat(stdout), stderr: concat(stderr) };
}

async function feed(process: Spawned, stdin?: Data): Promise<void> {
  for (const chunk of stdin ? chunksIn(stdin) : []) await process.write(chunk);
}

import { concat } from "../../base/bytes.ts";
import { formatDuration } from "../../base/duration.ts";
import { KIB, tailBytes } from "../../base/text.ts";
import { deadline } from "../../base/timer.ts";
import { spawn } from "../spawn.ts";

export interface ProcessInfo {
  pid: number;
  parent: number;
  /** Its process group, where the OS has them. */
  group?: number;
  /** Tells this process from any other that has had its pid. */
  identity: string;
  /** Epoch milliseconds. */
  startedAt: number;
  /** Where the OS shows environments. */
  marker?: string;
}

export type Signal = "SIGTERM" | "SIGKILL";

/** All that differs between operating systems in finding and ending processes. */
export interface System {
  /** Every live process; zombies are left out. */
  list(): Promise<ProcessInfo[]>;
  identify(pid: number): Promise<string | undefined>;
  /** The pids that hold a lock on this file, as far as the OS shows them. */
  lockHolders(path: string): Promise<number[]>;
  /** A negative target is a process group. A target that has gone is no error. */
  signal(target: number, signal: Signal): void | Promise<void>;
}

export class UnreadableProcesses extends Error {
  override name = "UnreadableProcesses";

  constructor(cause: string) {
    super(`Cannot list this machine's processes: ${cause}`);
  }
}

const TOOL_TIMEOUT = 20_000;

interface ToolOptions {
  /** Printing nothing is a failure. Its exit code alone is noise, as processes come and go. */
  mustPrint?: boolean;
}

/** What one of the OS's own tools prints. */
export async function toolOutput(
  file: string,
  args: string[],
  { env, mustPrint }: ToolOptions & { env: Record<string, string> },
): Promise<string> {
  const child = (await spawn({ file, args, env }))!;
  let isLate = false;
  using _timer = deadline(TOOL_TIMEOUT, () => {
    isLate = true;
    child.kill();
  });
  const read = async (stream: AsyncIterable<Uint8Array>) =>
    new TextDecoder().decode(concat(await Array.fromAsync(stream)));
  const [text, errors, code] = await Promise.all([
    read(child.stdout),
    read(child.stderr),
    child.exited,
  ]);
  if (isLate) throw new Error(`${file} gave no answer within ${formatDuration(TOOL_TIMEOUT)}`);
  const wasSignalled = Deno.build.os !== "windows" && code > 128;
  if (!wasSignalled && (text.trim() || !mustPrint)) return text;
  const said = tailBytes(errors.trim(), KIB) || "it printed nothing";
  throw new Error(`${file} exited with code ${code}: ${said}`);
}

export function posixToolOutput(file: string, args: string[], options?: ToolOptions) {
  const PATH = `/usr/bin:/bin:${Deno.env.get("PATH") ?? ""}`;
  return toolOutput(file, args, { ...options, env: { PATH, LC_ALL: "C", TZ: "UTC" } });
}

export function posixSignal(target: number, signal: Signal): void {
  try {
    Deno.kill(target, signal);
  } catch {
    // Gone already, or now another user's (sudo), which nothing here can mend.
  }
}

export function parsePids(text: string): number[] {
  return [...new Set(text.match(/^\d+$/gm))].map(Number);
}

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
  { mustPrint, ...options }: ToolOptions & Pick<Deno.CommandOptions, "env" | "clearEnv">,
): Promise<string> {
  const stop = new AbortController();
  const child = (await spawn(file, { ...options, args, stdin: "null", signal: stop.signal }))!;
  using _timer = deadline(TOOL_TIMEOUT, () => stop.abort());
  const { stdout, stderr, code, signal } = await child.output();
  if (stop.signal.aborted) {
    throw new Error(`${file} gave no answer within ${formatDuration(TOOL_TIMEOUT)}`);
  }
  if (signal) throw new Error(`${file} was ended by ${signal}`);
  const [text = "", errors = ""] = [stdout, stderr].map((part) => new TextDecoder().decode(part));
  if (text.trim() || !mustPrint) return text;
  const said = tailBytes(errors.trim(), KIB) || "it printed nothing";
  throw new Error(`${file} exited with code ${code}: ${said}`);
}

export function posixToolOutput(file: string, args: string[], options?: ToolOptions) {
  const PATH = `/usr/bin:/bin:${Deno.env.get("PATH") ?? ""}`;
  return toolOutput(file, args, {
    ...options,
    clearEnv: true,
    env: { PATH, LC_ALL: "C", TZ: "UTC" },
  });
}

export function posixSignal(target: number, signal: Signal): void {
  try {
    Deno.kill(target, signal);
  } catch {
    // Gone already, or now another user's (sudo), which nothing here can fix.
  }
}

export function parsePids(text: string): number[] {
  return [...new Set(text.match(/^\d+$/gm))].map(Number);
}

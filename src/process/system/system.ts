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

const TOOL_TIMEOUT = 20_000;

/** What one of the OS's own tools prints. Its exit code is noise, as processes come and go. */
export async function toolOutput(
  program: string,
  args: string[],
  options: Pick<Deno.CommandOptions, "env" | "clearEnv"> = {},
): Promise<string> {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), TOOL_TIMEOUT);
  try {
    const command = new Deno.Command(program, { ...options, args, signal: stop.signal });
    const { stdout, signal } = await command.output();
    if (signal) throw new Error(`Cannot inspect processes: ${program} was ended by ${signal}`);
    return new TextDecoder().decode(stdout);
  } finally {
    clearTimeout(timer);
  }
}

export function posixToolOutput(program: string, args: string[]): Promise<string> {
  const PATH = `/usr/bin:/bin:${Deno.env.get("PATH") ?? ""}`;
  return toolOutput(program, args, { clearEnv: true, env: { PATH, LC_ALL: "C", TZ: "UTC" } });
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

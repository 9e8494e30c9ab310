import { type ProcessInfo, type System, toolOutput } from "./system.ts";

/** A FILETIME counts tenths of a microsecond from 1601. */
const FILETIME_EPOCH_MS = 11_644_473_600_000;

/** With no groups and no view of environments, a tree is known only by its parent links. */
export const windows: System = {
  list: () => query(),

  identify: async (pid) => (await query(pid))[0]?.identity,

  lockHolders: () => Promise.resolve([]),

  // Always forced: without /F, taskkill only closes windows, and a console program has none.
  async signal(target) {
    await systemTool("taskkill.exe", ["/F", "/T", "/PID", String(Math.abs(target))]);
  },
};

async function query(pid?: number): Promise<ProcessInfo[]> {
  const args = ["-NoProfile", "-NonInteractive", "-Command", listingScript(pid)];
  return parseProcessList(
    await systemTool("WindowsPowerShell\\v1.0\\powershell.exe", args, pid === undefined),
  );
}

/** By its full path, since Windows would look in the current directory first. */
export function systemTool(path: string, args: string[], mustPrint = false): Promise<string> {
  const system32 = `${Deno.env.get("SystemRoot") ?? "C:\\Windows"}\\System32`;
  // Under the module path that PowerShell 7 hands down, Windows PowerShell loses its own commands.
  const env = { PSModulePath: `${system32}\\WindowsPowerShell\\v1.0\\Modules` };
  return toolOutput(`${system32}\\${path}`, args, { env, mustPrint });
}

/** PowerShell that prints the pid, parent and creation time of one process, or of all. */
function listingScript(pid?: number): string {
  const filter = pid === undefined ? "" : ` -Filter 'ProcessId=${pid}'`;
  return `Get-CimInstance Win32_Process -Property ProcessId,ParentProcessId,CreationDate${filter}` +
    " | Where-Object CreationDate | ForEach-Object { '{0} {1} {2}' -f " +
    "$_.ProcessId, $_.ParentProcessId, $_.CreationDate.ToFileTimeUtc() }";
}

export function parseProcessList(text: string): ProcessInfo[] {
  return [...text.matchAll(/^\ufeff?(\d+) (\d+) (\d+)\r?$/gm)]
    .map(([, pid, parent, created = ""]) => ({
      pid: Number(pid),
      parent: Number(parent),
      identity: created,
      startedAt: Number(BigInt(created) / 10_000n) - FILETIME_EPOCH_MS,
    }));
}

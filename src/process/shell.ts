import { byteLength, KIB } from "../base/text.ts";
import { stoppingPwsh, stoppingSh } from "../template/shell/stopping.ts";
import type { Shell } from "../workflow/model.ts";
import { batchScript } from "./launch.ts";
import { which } from "./which.ts";

const WINDOWS = Deno.build.os === "windows";

/** Linux allows 128 KiB for one argument; Windows 32 K for the whole line, quoting included. */
const MAX_INLINE_BYTES = WINDOWS ? 8 * KIB : 64 * KIB;

/** Left alone, PowerShell exits 1 for any failed program with -Command, and 0 with -File. */
const PASS_ON_EXIT_CODE = "\nif (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit 1 }";

/** How a shell is given a script: as an argument, or as a file whose path ends `argv`. */
export interface Invocation {
  argv: string[];
  file?: { suffix: string; text: string };
}

/** With no `pinned` shell, Windows falls back from `pwsh` to the PowerShell that it ships. */
export function shellInvocation(
  pinned: Shell | undefined,
  script: string,
  env: Record<string, string>,
  { stopsAtFailure = false, windows = WINDOWS } = {},
): Invocation {
  if (pinned === "cmd") return cmd(script);
  if (pinned === "pwsh") return powerShell("pwsh", script, stopsAtFailure);
  if (pinned === "sh" || !windows) return sh(windows ? "sh" : "/bin/sh", script, stopsAtFailure);
  return powerShell(which("pwsh", env) ? "pwsh" : "powershell", script, stopsAtFailure);
}

function sh(program: string, script: string, stops: boolean): Invocation {
  const argv = stops ? [program, "-e"] : [program];
  const text = stops ? stoppingSh(script) : script;
  if (fitsInline(text)) return { argv: [...argv, "-c", "--", text] };
  return { argv, file: { suffix: ".sh", text } };
}

function powerShell(program: string, script: string, stops: boolean): Invocation {
  const argv = [program, "-NoProfile", "-NonInteractive"];
  const whole = script + PASS_ON_EXIT_CODE;
  const text = stops ? stoppingPwsh(whole) : whole;
  if (fitsInline(text)) return { argv: [...argv, "-Command", text] };
  return {
    argv: [...argv, "-ExecutionPolicy", "Bypass", "-File"],
    // Windows PowerShell reads a file as UTF-8 only if it has a byte order mark.
    file: { suffix: ".ps1", text: `\uFEFF${text}` },
  };
}

/**
 * Always a file: on its command line, cmd stops at the first newline and misreads quotes. It has no
 * way to stop at a failure.
 */
function cmd(script: string): Invocation {
  return { argv: ["cmd", "/D", "/C"], file: { suffix: ".cmd", text: batchScript(script) } };
}

function fitsInline(script: string): boolean {
  return byteLength(script) <= MAX_INLINE_BYTES;
}

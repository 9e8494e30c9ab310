import { byteLength, KIB } from "../base/text.ts";
import { pwshString, stoppingPwsh, stoppingSh } from "../template/shell/stopping.ts";
import type { Shell } from "../workflow/model.ts";
import { batchScript } from "./launch.ts";
import { which } from "./which.ts";

const WINDOWS = Deno.build.os === "windows";

/** Linux allows 128 KiB for one argument; Windows 32 K for the whole line, quoting included. */
const MAX_INLINE_BYTES = WINDOWS ? 8 * KIB : 64 * KIB;

/** Left alone, PowerShell exits 1 for any failed program with -Command, and 0 with -File. */
const PASS_ON_EXIT_CODE = "\nif (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit 1 }";

/**
 * On Windows it prints, and reads what programs print, in the console's code page. Locked down to
 * its constrained language, it refuses this.
 */
const USE_UTF8 =
  "try { $OutputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new($false) } catch {}; ";

/** These must come first in a script. */
const OPENS_WITH_DECLARATION = /^(\s|#.*\n|<#[^]*?#>)*(using\s|param\s*\(|\[CmdletBinding)/i;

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
  if (pinned === "sh" || (!pinned && !windows)) {
    return sh(windows ? "sh" : "/bin/sh", script, stopsAtFailure);
  }
  const program = pinned ?? (which("pwsh", env) ? "pwsh" : "powershell");
  return powerShell(program, script, stopsAtFailure, windows);
}

function sh(program: string, script: string, stops: boolean): Invocation {
  const argv = stops ? [program, "-e"] : [program];
  const text = stops ? stoppingSh(script) : script;
  if (fitsInline(text)) return { argv: [...argv, "-c", "--", text] };
  return { argv, file: { suffix: ".sh", text } };
}

function powerShell(program: string, script: string, stops: boolean, windows: boolean): Invocation {
  const argv = [program, "-NoProfile", "-NonInteractive"];
  const whole = script + PASS_ON_EXIT_CODE;
  const body = stops ? stoppingPwsh(whole) : whole;
  const text = windows ? inUtf8(body) : body;
  if (fitsInline(text)) return { argv: [...argv, "-Command", text] };
  return {
    argv: [...argv, "-ExecutionPolicy", "Bypass", "-File"],
    // Windows PowerShell reads a file as UTF-8 only if it has a byte order mark.
    file: { suffix: ".ps1", text: `\uFEFF${text}` },
  };
}

/** On the script's first line, so that its errors keep their line numbers. */
function inUtf8(script: string): string {
  if (!OPENS_WITH_DECLARATION.test(script)) return USE_UTF8 + script;
  return `${USE_UTF8}. ([scriptblock]::Create(${pwshString(script)}))`;
}

/**
 * Always a file: on its command line, cmd stops at the first newline and misreads quotes. It has no
 * way to stop at a failure.
 */
function cmd(script: string): Invocation {
  return { argv: ["cmd", "/D", "/C"], file: { suffix: ".cmd", text: batchScript(script, true) } };
}

function fitsInline(script: string): boolean {
  return byteLength(script) <= MAX_INLINE_BYTES;
}

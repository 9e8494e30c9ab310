// The limit on open files, of which each running program takes a few.
import { MINUTE_MS } from "../base/duration.ts";
import { messageOf } from "../base/errors.ts";
import type { Logger } from "../base/logger.ts";

/** The most that every macOS allows. Its default is 256. */
export const OPEN_FILES = 10_240;

/** How long after running out we take on no more work. */
export const SHORTAGE_MS = 2_000;

const RAISE = `[ "$(ulimit -Sn)" -lt ${OPEN_FILES} ] &&
  { ulimit -Sn ${OPEN_FILES} || ulimit -Sn "$(ulimit -Hn)"; }
exec "$@"`;

let lastShortage = -Infinity;
let lastWarning = -Infinity;

/** `deno run` raises its own limit. A compiled program does not, and has no call with which to. */
export function withRaisedLimit(argv: readonly string[]): string[] {
  return ["/bin/sh", "-c", RAISE, "vincent", ...argv];
}

/** By its words, which are all that an error keeps once it has been wrapped. */
export function isOutOfFiles(error: unknown): boolean {
  return /\(os error 2[34]\)|\bE[MN]FILE\b/.test(messageOf(error)) && Deno.build.os !== "windows";
}

export function noteShortage(): void {
  lastShortage = performance.now();
}

/** Whether new work should wait. The log hears of that at most once a minute. */
export function isShortOfFiles(log: Logger): boolean {
  const now = performance.now();
  if (now - lastShortage >= SHORTAGE_MS) return false;
  if (now - lastWarning >= MINUTE_MS) {
    lastWarning = now;
    log.warn("tasks wait, as too many files are open; raise `ulimit -n` or run fewer at once");
  }
  return true;
}

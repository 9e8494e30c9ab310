import assert from "node:assert/strict";
import { exists } from "./files.ts";

/** Windows is slow to start a program, and Wine far slower. */
const PATIENCE_MS = Number(
  Deno.env.get("VINCENT_TEST_PATIENCE_MS") ?? (Deno.build.os === "windows" ? 240_000 : 60_000),
);

/** Polls until `probe` gives something truthy, and returns it. */
export async function until(what, probe) {
  const deadline = Date.now() + PATIENCE_MS;
  for (let pause = 5;; pause = Math.min(pause * 1.5, 100)) {
    const found = await probe();
    if (found) return found;
    if (Date.now() > deadline) {
      throw new Error(`gave up waiting for ${typeof what === "function" ? await what() : what}`);
    }
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

/** The pid that a step wrote to `path`, once it is there. */
export function pidIn(path) {
  return until(`a pid in ${path}`, () => exists(path) && Number(Deno.readTextFileSync(path)));
}

/** A zombie counts as ended: without an init process nothing reaps an orphan. */
export function isAlive(pid) {
  try {
    if (Deno.build.os !== "linux") return Deno.kill(pid, 0) ?? true;
    return !/\) [ZX] /.test(Deno.readTextFileSync(`/proc/${pid}/stat`));
  } catch {
    return false;
  }
}

export function ended(pid) {
  return until(`process ${pid} to end`, () => !isAlive(pid));
}

/**
 * Signals a process that is not the test's own child, so that its pid may have gone to another. It
 * must name the test's scratch directory `root` in its environment. Says whether it did.
 */
export function signalOurs(root, pid, signal) {
  assert.ok(root && pid > 1, `cannot signal ${pid} of ${root}`);
  try {
    if (!environmentOf(pid).includes(root)) return false;
    Deno.kill(pid, signal);
    return true;
  } catch {
    return false;
  }
}

function environmentOf(pid) {
  if (Deno.build.os === "linux") return Deno.readTextFileSync(`/proc/${pid}/environ`);
  const args = ["-Eww", "-o", "command=", "-p", String(pid)];
  const ps = new Deno.Command("/bin/ps", { args, env: { LC_ALL: "en_US.UTF-8" } });
  return new TextDecoder().decode(ps.outputSync().stdout);
}

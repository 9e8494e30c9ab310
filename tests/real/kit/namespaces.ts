import assert from "node:assert/strict";
import { launch, ROOT } from "../../kit/program.ts";

/**
 * Runs `deno test` under `unshare` with these flags, after the shell text `prepare`. What it does
 * to the namespaces is gone when the last process in them is.
 */
export async function passesUnshared(testArgs, { flags, prepare, env }) {
  // No `exec`: where the shell is process 1, it has orphans to reap.
  const shell = ["sh", "-c", `${prepare} && "$@"; exit`, "sh"];
  const test = [Deno.execPath(), "test", "-A", "--no-check", ...testArgs];
  const { code, stdout, stderr } = await launch(["unshare", ...flags, ...shell, ...test], {
    cwd: ROOT,
    env: { ...Deno.env.toObject(), ...env, NO_COLOR: "1" },
  }).exited;
  assert.equal(code, 0, stdout + stderr);
}

import { join } from "node:path";
import { BUNDLE_FLAGS, PERMISSION_FLAGS } from "../../src/process/launch.ts";
import { denoFault } from "../deno.ts";
import type { Bundle } from "./bundle.ts";

export const NO_RUNTIME = "deno compile could not download its runtime";

export const COMPILE_FLAGS = [
  ...BUNDLE_FLAGS,
  ...PERMISSION_FLAGS,
  "--no-check",
  // It would load that from the temporary folder, where any user of the machine can put one.
  "--no-code-cache",
];

/** Runs `deno compile`. False if it could not download its runtime; any other failure throws. */
export async function compile(
  bundle: Bundle,
  output: string,
  { target = Deno.build.target, env = {} } = {},
): Promise<boolean> {
  const flags = [...COMPILE_FLAGS, "--output", output];
  const entry = join(bundle.dir, bundle.entry);
  const fault = await denoFault(["compile", ...flags, "--target", target, entry], env);
  if (fault === undefined) return true;
  if (/denort-\S+\.zip/.test(fault)) return false;
  throw new Error(`deno compile failed:\n${fault}`);
}

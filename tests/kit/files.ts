import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { dirname } from "node:path";

/** A directory with no link in its path, removed on disposal. */
export function scratchDir() {
  const path = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "vincent-test-" }));
  return { path, [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }) };
}

/** What this process writes itself stays open in the forks of parallel tests, and cannot be run. */
export function copyProgram(from, to, mode = "755") {
  Deno.mkdirSync(dirname(to), { recursive: true });
  const install = new Deno.Command("install", { args: ["-m", mode, from, to], stderr: "inherit" });
  assert.ok(install.outputSync().success, `could not copy ${from} to ${to}`);
}

export function exists(path) {
  try {
    Deno.lstatSync(path);
    return true;
  } catch {
    return false;
  }
}

export function namesIn(directory) {
  return exists(directory) ? [...Deno.readDirSync(directory)].map(({ name }) => name).sort() : [];
}

export function modeOf(path) {
  return Deno.statSync(path).mode & 0o777;
}

/** The files under `directory` that have `text` in them. */
export function filesHolding(text, directory) {
  return readdirSync(directory, { recursive: true })
    .filter((name) => Deno.lstatSync(`${directory}/${name}`).isFile)
    .filter((name) => Deno.readTextFileSync(`${directory}/${name}`).includes(text));
}

/** An image of one pixel, in base64 and as bytes. */
export const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";
export const PIXEL_BYTES = Uint8Array.fromBase64(PIXEL);

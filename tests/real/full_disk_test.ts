import assert from "node:assert/strict";
import { scratchDir } from "../kit/files.ts";
import { passesUnshared } from "./kit/namespaces.ts";

const LINUX = { ignore: Deno.build.os !== "linux" };
const mount = (size) => `mount -t tmpfs -o size=${size} tmpfs "$SMALL_DISK"`;

async function fill(prepare, ...testFlags) {
  using disk = scratchDir();
  await passesUnshared([...testFlags, "tests/real/kit/full-disk.ts"], {
    flags: ["--mount", ...Deno.uid() === 0 ? [] : ["--map-root-user"]],
    prepare,
    env: { SMALL_DISK: disk.path },
  });
}

Deno.test("on a small tmpfs that fills", LINUX, () => fill(mount("32m")));

Deno.test("no other disk is filled", LINUX, async () => {
  for (
    const prepare of [
      "unset SMALL_DISK",
      "SMALL_DISK=",
      "true",
      mount("64m"),
      mount("0"),
      `${mount("32m")} && touch "$SMALL_DISK/in-use"`,
      `${mount("32m")} && SMALL_DISK=$SMALL_DISK/part && mkdir "$SMALL_DISK"`,
    ]
  ) {
    // The file is only loaded, so that a guard that fails fills nothing either.
    await assert.rejects(fill(prepare, "--filter=no test"), /not a small, empty tmpfs/, prepare);
  }
});

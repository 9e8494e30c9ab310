import assert from "node:assert/strict";
import { join } from "node:path";
import { watchDirectory } from "../../src/config/watch.ts";
import { readUserFile } from "../../src/disk/user-file.ts";
import { writeAtomically } from "../../src/disk/write.ts";
import { scratchDir } from "../kit/files.ts";
import { until } from "./scratch.ts";

const posixOnly = { ignore: Deno.build.os === "windows" };

Deno.test("only a regular file within the limit is read", posixOnly, () => {
  using dir = scratchDir();
  const at = (name) => join(dir.path, name);
  Deno.writeFileSync(at("fits"), new Uint8Array(1024 * 1024));
  Deno.writeFileSync(at("big"), new Uint8Array(1024 * 1024 + 1));
  Deno.symlinkSync(at("fits"), at("link"));
  assert.ok(new Deno.Command("mkfifo", { args: [at("pipe")] }).outputSync().success);

  assert.equal(readUserFile(at("link"), { followLinks: true }).bytes.length, 1024 * 1024);
  assert.match(readUserFile(at("link")).message, /symbolic link/);
  assert.match(readUserFile(at("big")).message, /1 MiB/);
  assert.match(readUserFile(at("pipe"), { followLinks: true }).message, /pipe/);
  assert.equal(readUserFile(dir.path).missing, false);
  assert.equal(readUserFile(at("absent")).missing, true);
});

Deno.test("a failed write leaves no temporary file", () => {
  using dir = scratchDir();
  Deno.mkdirSync(join(dir.path, "taken"));
  assert.throws(() => writeAtomically(join(dir.path, "taken"), "text", 0o600));
  assert.deepEqual([...Deno.readDirSync(dir.path)].map(({ name }) => name), ["taken"]);
});

Deno.test("a file that is being written is hidden, since a crash would leave it", () => {
  using dir = scratchDir();
  let meanwhile;
  function* slowly() {
    yield new Uint8Array(1);
    meanwhile = Array.from(Deno.readDirSync(dir.path), ({ name }) => name);
  }
  writeAtomically(join(dir.path, "note.md"), slowly(), 0o600);
  assert.deepEqual(meanwhile.map((name) => name[0]), ["."]);
});

/** Reads `file` in `dir` whenever the watch reports, as a consumer would. */
function follow(dir) {
  const watch = watchDirectory(dir, () => {
    const file = readUserFile(join(dir, "file"));
    follower.seen = file.ok ? new TextDecoder().decode(file.bytes) : "nothing";
  });
  const follower = {
    seen: "",
    async sees(text) {
      Deno.mkdirSync(dir, { recursive: true });
      Deno.writeTextFileSync(join(dir, "file"), text);
      await until(() => follower.seen === text);
    },
    [Symbol.dispose]: watch[Symbol.dispose],
  };
  return follower;
}

Deno.test("a watch outlives its directory appearing, vanishing and being replaced", async () => {
  using root = scratchDir();
  const parent = join(root.path, "a");
  using follower = follow(join(parent, "b", "c"));
  await follower.sees("appeared");
  await follower.sees("edited");

  Deno.removeSync(parent, { recursive: true });
  await follower.sees("made again");
  await follower.sees("edited again");

  Deno.removeSync(parent, { recursive: true });
  await until(() => follower.seen === "nothing");
  await follower.sees("back");
});

Deno.test("a watch notices a distant parent being swapped", posixOnly, async () => {
  using root = scratchDir();
  using follower = follow(join(root.path, "a", "b", "c"));
  await follower.sees("first");
  Deno.renameSync(join(root.path, "a"), join(root.path, "old"));
  await follower.sees("swapped");
  await follower.sees("edited");
});

Deno.test("watches that share a directory do not disturb each other", async () => {
  using root = scratchDir();
  using outer = follow(root.path);
  {
    using inner = follow(join(root.path, "inner"));
    await inner.sees("one");
    await outer.sees("two");
    await inner.sees("three");
  }
  await outer.sees("four");

  using twin = follow(root.path);
  Deno.removeSync(root.path, { recursive: true });
  await twin.sees("made again");
  await until(() => outer.seen === "made again");
  await outer.sees("five");
  await twin.sees("six");
});

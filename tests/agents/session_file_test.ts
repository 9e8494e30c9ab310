import assert from "node:assert/strict";
import { sessionHolds } from "../../src/agents/session-file.ts";

Deno.test("a session is searched to its last line, but for those that are set aside", async () => {
  const home = Deno.makeTempDirSync();
  using _home = { [Symbol.dispose]: () => Deno.removeSync(home, { recursive: true }) };
  Deno.writeTextFileSync(`${home}/a.jsonl`, `aside queued\n${"x".repeat(99_999)} heard\nlast`);
  Deno.mkdirSync(`${home}/folder.jsonl`);
  const holds = (words, name = "a.*") =>
    sessionHolds(home, { folder: ".", name, aside: /^aside/ }, words);
  assert.deepEqual([await holds("queued"), await holds("heard"), await holds("last")], [
    false,
    true,
    true,
  ]);
  assert.equal(await holds("heard", "folder.*"), false);
});

import assert from "node:assert/strict";
import { blobContent, fileContent, forEachLine, headOf } from "../../src/git/content.ts";
import { countMarkers } from "../../src/git/merge.ts";
import { scratch } from "./scratch.ts";

Deno.test("a blob and a file are read by the line, and of a long line only the start", async () => {
  using s = scratch();
  const path = `${s.repo.path}/log`;
  // The marker in the long line lies where that is cut.
  s.write(path, `<<<<<<< ours\r\n${"x".repeat(65_536)}<<<<<<< no\n\n>>>>>>> theirs`);
  const blob = s.sh(s.repo, "git hash-object -w log");
  for (const content of [blobContent(s.repo, blob), fileContent(path)]) {
    const lengths = [];
    await forEachLine(content, (line) => lengths.push(line.length));
    assert.deepEqual(lengths, [12, 65_536, 0, 14]);
    assert.equal(await countMarkers(content), 2);
    assert.equal(await headOf(content, 9), "<<<<<<< o");
  }
  await assert.rejects(headOf(blobContent(s.repo, "1".repeat(40)), 1), /git cat-file failed/);
});

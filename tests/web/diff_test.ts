import assert from "node:assert/strict";
import * as fc from "fast-check";
import { layOutDiff, sideBySide } from "../../src/web/pages/review/diff/layout.ts";
import { highlighter } from "../../src/web/pages/review/diff/languages.ts";
import { tokenize } from "../../src/web/pages/review/diff/tokens.ts";
import { Installation, writeFile } from "../kit/installation.ts";

const LINE = fc.constantFrom(
  ...["", "let a = 1;", "let a = 2;", "/* open", "close */", '"é😀"', "`${x}", "crlf\r"],
  ...["-- a/x", "++ b/x", "@@ -1 +1 @@", "diff --git a/x b/x", "\\ not git's"],
);
const FILE = fc.array(LINE, { minLength: 1, maxLength: 400, size: "max" });

Deno.test("both views of git's patch spell out both versions, line for line", async () => {
  await using home = new Installation();
  const pairs = await fc.sample(fc.tuple(FILE, FILE), { seed: 1, numRuns: 12 });
  pairs.push([Array(300).fill("old"), Array(500).fill("new")]);
  const nameOf = (at) => `${String(at).padStart(2, "0")} "ü".ts`;
  const write = (side) =>
    Object.fromEntries(pairs.map((pair, at) => [nameOf(at), `${pair[side].join("\n")}\n`]));
  home.commit(write(0));
  home.commit(write(1));

  const files = layOutDiff(home.git(["diff", "-U1000", "HEAD~"]));

  assert.deepEqual(files.map(({ path }) => path), pairs.map((_, at) => nameOf(at)));
  for (const [at, { path, blocks }] of files.entries()) {
    assert.ok(blocks.every(({ lines }) => lines.length <= 360));
    const rows = blocks.flatMap(({ lines }) => sideBySide(lines));
    for (const [column, side] of ["old", "new"].entries()) {
      const expected = pairs[at][column].map((text, index) => [index + 1, text]);
      const numbered = (lines) =>
        lines.filter((line) => line?.[side]).map((line) => [line[side], line.text]);
      assert.deepEqual(numbered(blocks.flatMap(({ lines }) => lines)), expected);
      assert.deepEqual(numbered(rows.map((row) => row[column])), expected);
    }
    for (
      const [line, tokens] of blocks.flatMap(({ lines }) => [...tokenize(path, lines, highlighter)])
    ) {
      assert.equal(tokens.map(({ text }) => text).join(""), line.text);
    }
  }
});

Deno.test("a diff says what became of each file, and which words changed", async () => {
  const files = { "a.go": "return total(1)", gone: "x\n", "moved.txt": "same\n", run: "y\n" };
  await using home = new Installation({ files });
  home.git(["mv", "moved.txt", "there.txt"]);
  home.git(["rm", "-q", "gone"]);
  Deno.chmodSync(`${home.repo}/run`, 0o755);
  writeFile(`${home.repo}/logo.png`, new Uint8Array([0, 1]));
  home.commit({ "a.go": "return subtotal(1)\n" });

  const parsed = layOutDiff(home.git(["diff", "--binary", "-M", "HEAD~"]));

  assert.deepEqual(parsed.map(({ path, notes, binary }) => [path, ...notes, binary]), [
    ["a.go", false],
    ["gone", "deleted", false],
    ["logo.png", "new", true],
    ["run", "mode 755", false],
    ["there.txt", "renamed from moved.txt", false],
  ]);
  const { lines } = parsed[0].blocks[0];
  assert.deepEqual(lines.map(({ unended }) => unended), [true, undefined]);
  const tokens = tokenize("a.go", lines, highlighter).get(lines[1]);
  assert.deepEqual(tokens[0], { text: "return", kind: "hljs-keyword" });
  assert.deepEqual(tokens.filter(({ changed }) => changed).map(({ text }) => text), ["subtotal"]);
});

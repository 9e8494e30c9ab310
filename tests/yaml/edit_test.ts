import assert from "node:assert/strict";
import { setKey } from "../../src/yaml/edit/set-key.ts";

/** Each case holds with either line end. */
function assertEdit(before, key, value, after) {
  for (const end of ["\n", "\r\n"]) {
    if (end !== "\n" && !before.includes("\n")) continue;
    const edited = setKey(before.replaceAll("\n", end), key.split("."), value);
    assert.equal(edited, after?.replaceAll("\n", end));
  }
}

Deno.test("an existing key changes where it stands", () => {
  assertEdit("# top\nb: 1  # why\na: 2\n", "b", 5, "# top\nb: 5  # why\na: 2\n");
  assertEdit("a:\n    b: 'x'\n    c: 1\n", "a.b", "y z", 'a:\n    b: "y z"\n    c: 1\n');
  assertEdit("a: # none yet\nb: 1\n", "a", "1", 'a: "1" # none yet\nb: 1\n');
  assertEdit("a: {b: 1, c: 2} # both\n", "a.c", [], "a: {b: 1, c: []} # both\n");
  assertEdit("a: |\n  # text\nb: 1\n", "a", "x\ny", 'a: "x\\ny"\nb: 1\n');
});

Deno.test("a new key joins its section, or ends the file", () => {
  assertEdit("", "a.b", 1, "a:\n  b: 1\n");
  assertEdit("# only\n", "a", 1, "# only\na: 1\n");
  assertEdit("{}\n", "a", 1, "{a: 1}\n");
  assertEdit("---\n", "a", 1, "---\na: 1\n");
  assertEdit("---\na: 1", "b", true, "---\na: 1\nb: true");
  assertEdit("a:\n   b: 1\n\n# next\nc: 2\n", "a.d", 3, "a:\n   b: 1\n   d: 3\n\n# next\nc: 2\n");
  assertEdit("a:\nc: 2\n", "a.b.d", 3, "a:\n  b:\n    d: 3\nc: 2\n");
  assertEdit("a: {}\n", "a.b", 1, "a: {b: 1}\n");
  assertEdit("a: null\n", "a.b", 1, "a:\n  b: 1\n");
  assertEdit('{"a": 1}\n', "b.c", 2, '{"a": 1, b: {c: 2}}\n');
});

Deno.test("a commented example is uncommented where it stands", () => {
  assertEdit("# a: 1  # why\nb: 2\n", "a", 3, "a: 3  # why\nb: 2\n");
  assertEdit("a:\n  # b: 1\n  c: 2\n", "a.b", 3, "a:\n  b: 3\n  c: 2\n");
  const examples = "# a:\n#   n: 1\n# b:\n#   m: 1\n#   n: 1\n";
  assertEdit(examples, "b.n", 2, "# a:\n#   n: 1\nb:\n#   m: 1\n  n: 2\n");
  assertEdit(examples, "n", 2, `${examples}n: 2\n`);
  assertEdit("a:\n  m: 1\n# b:\n#   n: 1\n", "a.n", 2, "a:\n  m: 1\n  n: 2\n# b:\n#   n: 1\n");
});

Deno.test("prose, and an example that would capture other keys, stay comments", () => {
  assertEdit("# a: set this with care\n", "a", 1, "# a: set this with care\na: 1\n");
  assertEdit("b:\n# a: 1\n  c: 2\n", "a", 3, "b:\n# a: 1\n  c: 2\na: 3\n");
});

Deno.test("replacing a list or a map keeps the comments inside it", () => {
  assertEdit("a:\n  # first\n  - x\n  - y\nb: 1\n", "a", ["z"], "a: [z]\n  # first\nb: 1\n");
  assertEdit(
    "a:\n  # kept\n  X: 1 # too\n  Y: 2\nb: 1\n",
    "a",
    { X: "one", Z: "z" },
    "a:\n  # kept\n  X: one # too\n  Z: z\nb: 1\n",
  );
  assertEdit("a:\n  X: 1\nb: 1\n", "a", { Y: 2 }, "a:\n  Y: 2\nb: 1\n");
  assertEdit("a:\n  X: 1\nb: 1\n", "a", {}, "a: {}\nb: 1\n");
});

Deno.test("an edit that would reach another key through an anchor is refused", () => {
  assertEdit("a: &n 1\nb: *n\n", "a", 2, undefined);
  assertEdit("a: &n 1\nb: *n\n", "b", 2, "a: &n 1\nb: 2\n");
});

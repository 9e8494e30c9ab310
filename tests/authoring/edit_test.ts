import assert from "node:assert/strict";
import { applyOps } from "../../src/yaml/edit/apply.ts";

const set = (path, value) => ({ op: "set", path, value });
const block = (path, value) => ({ op: "set", path, value, block: true });
const remove = (path) => ({ op: "remove", path });
const move = (path, to) => ({ op: "move", path, to });
const insert = (path, item) => ({
  op: "insert",
  path,
  item: Object.entries(item).map(([key, value]) => ({ key, value, block: value.includes("\n") })),
});

const CASES = {
  "a value keeps its spacing and comment": ["a:   1  # c\n", set("a", "2.50"), "a:   2.50  # c\n"],
  "an empty value is filled": ["a: # c\nb: 1\n", set("a", "x"), "a: x # c\nb: 1\n"],
  "a line becomes a block": [
    "a: x # c\nb: 1\n",
    block("a", "p\nq\n"),
    "a: | # c\n  p\n  q\nb: 1\n",
  ],
  "a block becomes a line": [
    "a: >- # c\n  p\n\n# d\nb: 1\n",
    set("a", "x"),
    "a: x # c\n\n# d\nb: 1\n",
  ],
  "a block keeps its edges": ["a: x\nb: 1\n", block("a", " p\n\n"), "a: |2+\n   p\n\nb: 1\n"],
  "a block never swallows a comment": [
    "a: x\n    # c\n",
    block("a", "p\n"),
    'a: "p\\n"\n    # c\n',
  ],
  "missing parents are made, above the steps": [
    "name: x\n\nsteps:\n- id: a\n",
    set("defaults.container.image", "deb"),
    "name: x\ndefaults:\n  container:\n    image: deb\n\nsteps:\n- id: a\n",
  ],
  "an anchor stays, and its aliases follow": [
    "a: &t 1\nb: *t\n",
    set("a", "2"),
    "a: &t 2\nb: *t\n",
  ],
  "a merged key is overridden": [
    "a: &m {k: 1}\nb:\n  <<: *m\n",
    set("b.k", "2"),
    "a: &m {k: 1}\nb:\n  <<: *m\n  k: 2\n",
  ],
  "a comma is quoted inside braces": [
    "a: { k: 1 }\n",
    set("a.j", "x, y"),
    'a: { k: 1, j: "x, y" }\n',
  ],
  "an item goes above the next one's comment": [
    "s:\n  - id: a\n  # about b\n  - id: b\n",
    insert("s[1]", { id: "n", run: "x\ny\n" }),
    "s:\n  - id: a\n  - id: n\n    run: |\n      x\n      y\n  # about b\n  - id: b\n",
  ],
  "a first item makes its list": ["a: 1\n", insert("s[0]", { id: "n" }), "a: 1\ns:\n  - id: n\n"],
  "a plain item joins brackets": [
    "s: [a, b]\n",
    { op: "insert", path: "s[1]", value: "n" },
    "s: [a, n, b]\n",
  ],
  "an item's first key leaves the dash": [
    "s:\n  - a: 1\n    b: 2\n",
    remove("s[0].a"),
    "s:\n  - b: 2\n",
  ],
  "a last key leaves an empty mapping": [
    "a: # c\n  k: 1\nb: 2\n",
    remove("a.k"),
    "a: {} # c\nb: 2\n",
  ],
  "an item leaves its neighbours' comments": [
    "s: [\n  a, # one\n  b,\n  c # three\n]\n",
    remove("s[1]"),
    "s: [\n  a, # one\n  c # three\n]\n",
  ],
  "an item moves with its comments": [
    "s:\n  # about a\n  - id: a # a\n    # off: 1\n\n  - id: b\n",
    move("s[0]", 1),
    "s:\n  - id: b\n\n  # about a\n  - id: a # a\n    # off: 1\n",
  ],
  "mixed line ends stay": ["a: 1\r\nb: 2\nc: 3", set("d", "4"), "a: 1\r\nb: 2\nc: 3\r\nd: 4"],
  "a line keeps its own end": ["a: 1\r\nb: 2\nc: 3\r\n", set("b", "4"), "a: 1\r\nb: 4\nc: 3\r\n"],
};

for (const [name, [before, op, after]] of Object.entries(CASES)) {
  Deno.test(`editing: ${name}`, () => assert.equal(applyOps(before, [op]), after));
}

Deno.test("an op that does not apply is refused by its number, with the cause", () => {
  const text = "name: x\nx-a: &a {env: {A: 1}}\nsteps:\n  - *a\n  - <<: *a\n    id: b\n";
  const refusals = [
    [set("steps[2].id", "c"), /^ops\[1\]: cannot set steps\[2\].id: steps has only 2 items/],
    [set("steps[0].id", "c"), /alias of &a/],
    [set("steps[1].env.B", "2"), /comes from a << merge/],
    [set("name.first", "c"), /name is not a mapping/],
    [set("steps[x]", "c"), /not a path/],
    [set("name", "a\nb"), /one line/],
    [set("name", "a: b"), /not YAML/],
    [set("name", "{{ .Task.Title }}"), /unquoted \{\{/],
    [{ op: "set", path: "name" }, /"value" is required/],
    [remove("nmae"), /nmae is not in the file; did you mean "name"/],
    [move("steps[0]", 2), /only 2 items/],
    [move("name", 0), /must end in an index/],
    [insert("steps[3]", { id: "c" }), /only 2 items/],
  ];
  for (const [op, message] of refusals) {
    assert.throws(() => applyOps(text, [set("name", "y"), op]), { message });
  }
});

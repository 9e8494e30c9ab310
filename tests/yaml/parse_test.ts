import assert from "node:assert/strict";
import { decodeText, encodeText } from "../../src/yaml/encoding.ts";
import { parseYaml } from "../../src/yaml/parse.ts";

function plain(node) {
  if (node.kind === "scalar") return node.value;
  if (node.kind === "list") return node.items.map(plain);
  return Object.fromEntries(node.entries.map(({ key, value }) => [key, plain(value)]));
}

function root(source, options?) {
  const parsed = parseYaml(source, options);
  assert.deepEqual(parsed.faults, undefined);
  return parsed.root;
}

function assertFault(source, line, pattern) {
  const parsed = parseYaml(source);
  assert.equal(parsed.ok, false);
  assert.match(parsed.faults[0].message, pattern);
  assert.equal(parsed.faults[0].line, line);
}

const ENCODINGS = ["utf-8", "utf-8-bom", "utf-16le", "utf-16be"];

Deno.test("a file means the same however an editor saved it", () => {
  const text = "name: café 🎨\nrun: |\n  echo a\n  echo b\n";
  const variants = [text, text.replaceAll("\n", "\r\n"), text.trimEnd(), `---\n${text}`];
  for (const variant of variants) {
    for (const encoding of ENCODINGS) {
      const bytes = encodeText(variant, encoding);
      assert.deepEqual(plain(root(bytes)), { name: "café 🎨", run: "echo a\necho b\n" });
      assert.deepEqual(decodeText(bytes), { ok: true, text: variant, encoding });
    }
  }
});

Deno.test("numbers and booleans keep their source text, and on, yes and dates are strings", () => {
  const { entries } = root("a: 1.10\nb: 0x1F\nc: True\non: yes\ne: 2026-01-02\n007: 08");
  assert.deepEqual(entries.map(({ key, line, value }) => [line, key, value.text, value.value]), [
    [1, "a", "1.10", 1.1],
    [2, "b", "0x1F", 31],
    [3, "c", "True", true],
    [4, "on", "yes", "yes"],
    [5, "e", "2026-01-02", "2026-01-02"],
    [6, "007", "08", 8],
  ]);
});

Deno.test("any run of comments and blank lines leaves keys on their lines", () => {
  const { entries } = root(`a: 1\n${"# a comment\n\n  \n".repeat(4000)}b: 2`);
  assert.deepEqual(entries.map(({ line }) => line), [1, 12_002]);
});

Deno.test("a document with nothing in it is null", () => {
  for (const source of ["", "# only a comment\n", "---\n"]) assert.equal(root(source).value, null);
});

Deno.test("own keys beat merged ones, and earlier merges beat later ones", () => {
  const source = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 3, <<: [*a, *b]}\nd: [*b, k: v]";
  const { c, d } = plain(root(source));
  assert.deepEqual(c, { x: 3, y: 1, z: 2 });
  assert.deepEqual(d, [{ y: 2, z: 2 }, { k: "v" }]);
});

Deno.test("each common slip is reported with its line, cause and fix", () => {
  assertFault("steps:\n\t- id: a\n", 2, /tab.*spaces/);
  assertFault("steps:\n  - id: a\n\trun: b\n", 3, /tab.*spaces/);
  assertFault("steps:\n  - id: a\n    \trun: b\n", 3, /tab.*spaces/);
  assertFault("run: |\n\techo\n", 2, /tab.*spaces/);
  assertFault("a: 1\nb: 2\na: 3\n", 3, /duplicate key "a" \(first on line 1\); remove/);
  assertFault("a: 1\n---\nb: 2\n", 2, /second document.*remove/);
  assertFault("a: 1\nprompt: {{.Task.Title}}\n", 2, /unquoted \{\{.*quotes/);
  assertFault('a:\n  - {{ index .X "y" }} and more\n', 2, /unquoted \{\{.*quotes/);
  assertFault("a: 1\ncheck: ! grep -q secret log\n", 2, /"!" as a tag.*quotes/);
  assertFault("a: 1\nprompt: Fix issue #{{.Issue.Number}}\n", 2, /as a comment.*quotes/);
  assertFault("a: 1\nrun: echo note: done\n", 2, /quotes/);
  assertFault("a: 1\nrun: [ -f x ] && y\n", 2, /quotes/);
  assertFault("a: &shared 1\nb: *shraed\n", 2, /did you mean "shared"/);
  assertFault('a: "\\t\\u00e9\\\\"\npath: "C:\\Users"\n', 2, /backslash.*single quotes/);
  assertFault("a: &a [*a]\n", 1, /no complete anchor/);
  assertFault("a: 1\nb:\n  <<: 3\n", 3, /merges only mappings/);
  assertFault(new Uint8Array([97, 58, 10, 98, 58, 32, 0xe9, 10]), 2, /not valid UTF-8; save/);
  assertFault(encodeText("a: 1", "utf-16le").subarray(2), 1, /NUL.*UTF-8/);
});

Deno.test("what old tools add to a file is dropped", () => {
  const text = "run: |\n  a \\\n  b\nwho: José";
  const variants = [
    text.replaceAll("\n", "\r"),
    text.replaceAll("\n", "\r\r\n"),
    `${text}\x1a`,
    `${text}\r\n\x1a`,
    `\ufeff\ufeff\ufeff${text}`,
  ];
  for (const variant of variants) {
    assert.deepEqual(plain(root(encodeText(variant, "utf-8"))), { run: "a \\\nb\n", who: "José" });
  }
});

Deno.test("what a clipboard or an editor changed is named, and quotes keep it", () => {
  assertFault("a: 1\n\n# note\nb: “t/{{.ID}}”\n", 4, /curly quotes.*straight/);
  assertFault("a:\n\u00a0\u00a0b: 1\n", 2, /no-break space/);
  assertFault("a: |\n  b\nrun: make\u00a0\n", 3, /no-break space/);
  assertFault("a: 1\n\u200bb: 2\n", 2, /invisible character/);
  assertFault("steps:\n  – id: a\n    run: b\n", 2, /word processor/);
  assertFault(encodeText("é: 1", "utf-16be").subarray(2), 1, /UTF-16 without/);
  assertFault(encodeText("a: 1\n\0\0\0", "utf-8"), 2, /NUL.*crash/);
  assertFault("!!pairs\n- a\n", 2, /tag/);
  const kept = "a: '“x”'\nb: “x” or “y”\nc: |\n \u00a0“x”\nd: x\u00a0y";
  assert.deepEqual(Object.values(plain(root(kept))), [
    "“x”",
    "“x” or “y”",
    "\u00a0“x”\n",
    "x\u00a0y",
  ]);
});

Deno.test("templates inside text, and tabs inside a block, are left alone", () => {
  const source = 'a: echo {{.X}}\nb: "{{.X}}"\nc: |\n  {{.X}}\n  \tmake\n';
  assert.deepEqual(plain(root(source)), { a: "echo {{.X}}", b: "{{.X}}", c: "{{.X}}\n\tmake\n" });
});

Deno.test("each limit is named, and a file just within it is read", () => {
  const list = (items) => `[${"a,".repeat(items)}]`;
  const nest = (depth) => "[".repeat(depth) + "a" + "]".repeat(depth);
  assert.equal(root(list(9_999)).items.length, 9_999);
  assert.equal(root(nest(100)).kind, "list");
  assertFault(list(10_000), 1, /10,000 nodes/);
  assertFault(list(500_000), 1, /10,000 nodes/);
  assertFault(nest(101), 1, /100 levels/);
  assertFault(nest(500_000), 1, /100 levels/);
  assertFault("- ".repeat(500_000), 1, /100 levels/);
  assertFault(`a: ${"x".repeat(1024 * 1024)}`, undefined, /1 MiB/);
  assert.equal(root(`${"\n".repeat(49_999)}a`).line, 50_000);
  assertFault(`${"\n".repeat(50_000)}a`, 50_001, /50,000 lines/);
  assert.equal(root(list(30_000), { unbounded: true }).items.length, 30_000);
});

Deno.test("aliases cannot multiply nodes, text or depth past the limits", () => {
  const chain = (count, body) =>
    Array.from({ length: count }, (_, i) => `k${i}: &k${i} ${i ? body(`*k${i - 1}`) : "x"}`);
  assertFault(chain(40, (alias) => `[${Array(10).fill(alias)}]`).join("\n"), 5, /10,000 nodes/);
  assertFault(chain(120, (alias) => `[${alias}]`).join("\n"), 102, /100 levels/);
  assertFault(`a: &a ${"x".repeat(900_000)}\nb: [*a, *a, *a, *a, *a]`, 2, /4 MiB/);
});

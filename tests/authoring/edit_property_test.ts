import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Document, isCollection, isScalar, parse, visit } from "yaml";
import { applyOps } from "../../src/yaml/edit/apply.ts";

const key = fc.constantFrom("id", "run", "env", "steps", "if");
const text = fc.array(
  fc.constantFrom("a", "b c", " ", "\n", ": ", " #", ",", "'", '"', "- ", "]", "}", "é", "|", "\t"),
  { maxLength: 5 },
).map((parts) => parts.join(""));
const { document } = fc.letrec((tie) => ({
  document: fc.dictionary(key, tie("value"), { minKeys: 2, noNullPrototype: true }),
  map: fc.dictionary(key, tie("value"), { maxKeys: 3, noNullPrototype: true }),
  item: fc.oneof({ maxDepth: 3 }, text, tie("map"), tie("map")),
  value: fc.oneof(
    { maxDepth: 3 },
    text,
    fc.constantFrom(7, null),
    tie("map"),
    fc.array(tie("item"), { maxLength: 4 }),
  ),
}));

const layout = fc.record({
  indent: fc.constantFrom(2, 4),
  indentSeq: fc.boolean(),
  lineWidth: fc.constantFrom(0, 30),
  eol: fc.constantFrom("\n", "\r\n"),
  dice: fc.array(fc.nat(9), { minLength: 12, maxLength: 12 }),
});

/** `data` in a mix of block and flow styles, with numbered comments and blank lines. */
function write(data, { dice, eol, ...options }) {
  const doc = new Document(data);
  let turn = 0;
  visit(doc, {
    Node(role, node) {
      const roll = dice[turn++ % dice.length];
      if (node === doc.contents) return;
      if (isCollection(node) && roll < 3) node.flow = true;
      if (isScalar(node) && role !== "key" && roll > 6) node.comment = ` c${turn}.`;
      if (role !== "value" && roll === 5) node.commentBefore = ` c${turn}.`;
      if (role !== "value" && roll === 6) node.spaceBefore = true;
    },
  });
  return doc.toString(options).replaceAll("\n", eol);
}

function* places(data, path = []) {
  for (const [name, value] of Object.entries(data)) {
    const part = Array.isArray(data) ? Number(name) : name;
    yield { owner: data, part, path: [...path, part] };
    if (value && typeof value === "object") yield* places(value, [...path, part]);
  }
}

const spell = (path) =>
  path.map((p) => typeof p === "number" ? `[${p}]` : `.${p}`).join("").slice(1);

/** Picks an op that applies to `data`, and makes the same change to it. */
function perform(data, { kind, where, to, value, block }) {
  const all = [...places(data)];
  const { owner, part, path } = all[where % all.length];
  const given = { value: block ? value : JSON.stringify(value), block };
  const isList = Array.isArray(owner);
  if (kind === "remove" && (path.length > 1 || Object.keys(data).length > 1)) {
    isList ? owner.splice(part, 1) : delete owner[part];
    return { op: "remove", path: spell(path) };
  }
  if (kind === "reorder" && isList) {
    owner.splice(to % owner.length, 0, ...owner.splice(part, 1));
    return { op: "move", path: spell(path), to: to % owner.length };
  }
  if (kind === "add" && isList) {
    const at = to % (owner.length + 1);
    owner.splice(at, 0, { id: 1, run: value });
    const item = [{ key: "id", value: "1" }, { key: "run", ...given }];
    return { op: "insert", path: spell([...path.slice(0, -1), at]), item };
  }
  if (kind === "add" && !("fresh" in owner)) {
    owner.fresh = { run: value };
    return { op: "set", path: spell([...path.slice(0, -1), "fresh", "run"]), ...given };
  }
  owner[part] = value;
  return { op: "set", path: spell(path), ...given };
}

const choice = fc.record({
  kind: fc.constantFrom("set", "add", "remove", "reorder"),
  where: fc.nat(),
  to: fc.nat(),
  value: text,
  block: fc.boolean(),
});

const RUNS = { seed: 3, numRuns: 400 };
const comments = (source) => (source.match(/# c\d+\./g) ?? []).sort();

/** The library does not read back every layout that it can write. */
function written(data, style) {
  const source = write(data, style);
  try {
    assert.deepEqual(parse(source), data);
  } catch {
    fc.pre(false);
  }
  return source;
}

Deno.test("any ops, in any layout, give the data that they describe", async () => {
  const choices = fc.array(choice, { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.property(document, layout, choices, (generated, style, choices) => {
      const data = structuredClone(generated);
      const source = written(data, style);
      const edited = applyOps(source, choices.map((each) => perform(data, each)));
      assert.deepEqual(parse(edited), data);
      assert.deepEqual([...new Set(edited.match(/\r?\n/g))], [style.eol]);
    }),
    RUNS,
  );
});

Deno.test("an op leaves every byte outside the top-level entry that it edits", async () => {
  await fc.assert(
    fc.property(document, layout, choice, (generated, style, picked) => {
      const data = structuredClone(generated);
      const source = written(data, style);
      const op = perform(data, picked);
      const edited = applyOps(source, [op]);
      const top = /^\w+/.exec(op.path)[0];
      const others = source.split(/^(?=\w|#)/m).filter((part) => !part.startsWith(`${top}:`));
      let from = 0;
      for (const part of others.filter((part) => !/^#.*\r?\n[^]*\S/.test(part))) {
        from = edited.indexOf(part.trimEnd(), from);
        assert.notEqual(from, -1, `lost ${JSON.stringify(part)} in ${JSON.stringify(edited)}`);
      }
    }),
    RUNS,
  );
});

Deno.test("adding only adds bytes, and moving loses no comment", async () => {
  await fc.assert(
    fc.property(document, layout, choice, (generated, style, picked) => {
      const source = written(generated, style);
      const added = applyOps(source, [
        perform(structuredClone(generated), { ...picked, kind: "add" }),
      ]);
      let start = 0;
      while (start < source.length && added[start] === source[start]) start++;
      assert.ok(added.endsWith(source.slice(start)), added);

      const op = perform(structuredClone(generated), { ...picked, kind: "reorder" });
      if (op.op === "move") assert.deepEqual(comments(applyOps(source, [op])), comments(source));
    }),
    RUNS,
  );
});

import assert from "node:assert/strict";
import { reviewNotes } from "../../src/display/task/review-notes.ts";
import { startApp } from "../kit/app.ts";
import { command } from "../kit/steps.ts";

const TESTS = `
  test.js test/index.js src/cart.test.ts src/Cart.spec.tsx src/__tests__/cart.js index.test-d.ts
  src/__snapshots__/cart.js.snap src/__mocks__/fs.js cypress/support/login.js src/Cart.cy.tsx
  src/app.e2e-spec.ts e2e/login.ts mod_test.ts tests/fixtures/page.md integration-tests/run.sh
  test_cart.py shop/tests.py conftest.py shop/cart_test.py pkg/cart_test.go pkg/testdata/a.json
  crates/cart/tests/sum.rs src/cart/tests.rs src/snapshots/cart__sum.snap
  src/test/java/Cart.java app/src/androidTest/Cart.kt src/it/CartIT.java lib/URLTest.java
  Shop.Tests/Cart.cs Shop.UnitTests/Cart.cs Tests/ShopTests/Cart.swift ShopUITests/Launch.swift
  spec/models/cart.rb lib/cart_spec.rb features/cart.feature test/cart_test.exs cart_SUITE.erl
  base/cart_unittest.cc src/test-cart.c t/basic.t tests/testthat/test-sum.R cli.bats
  main.tftest.hcl integration_test/app.dart`;

const OTHERS = `
  src/latest.ts src/contest/score.py src/attestation.go Contest.java src/PodSpec.java src/inspect.rs
  .github/workflows/test.yml docs/spec.md specs/001-cart/plan.md api/openapi-spec.yaml
  tsconfig.spec.json vincent.spec docs/testing.md requirements-test.txt src/features/cart.ts
  src/EDIT.java src/protests/a.js docs/.vincent/a.yaml .vincentrc`;

const words = (text) => text.trim().split(/\s+/);
const edit = (path, hunk = "@@ -1 +1 @@\n-a\n+b") => `diff --git a/${path} b/${path}\n${hunk}\n`;
const move = (from, to, how = "rename") =>
  `diff --git a/${from} b/${to}\n${how} from ${from}\n${how} to ${to}\n`;
const said = (patch) => reviewNotes(patch).map(({ says, paths }) => `${says}: ${paths}`);

Deno.test("tests are told from other files in each ecosystem's layout", () => {
  const patch = words(TESTS + OTHERS).map((path) => edit(path)).join("");
  assert.deepEqual(reviewNotes(patch), [{ says: "edits existing tests", paths: words(TESTS) }]);
});

Deno.test("a test that is moved out of a runner's sight counts as deleted", () => {
  assert.deepEqual(said(move("tests/a_test.go", "tests/a_test.go.off")), [
    "deletes tests: tests/a_test.go",
  ]);
  assert.deepEqual(said(move("test/a.js", "old/a.js")), ["deletes tests: test/a.js"]);
  assert.deepEqual(said(move("a.test.js", "src/b.test.js")), []);
  assert.deepEqual(said(move("a.test.js", "example.js", "copy")), []);
});

Deno.test("tests within a source file, and the test command, count too", () => {
  const noted = (path, hunk) => said(edit(path, hunk)).length === 1;
  assert.ok(noted("src/lib.rs", "@@ -9 +9 @@ mod tests {\n-  assert!(a);\n+  assert!(true);"));
  assert.ok(noted("src/lib.rs", "@@ -9 +8,0 @@ fn sum() {\n-    #[tokio::test]"));
  assert.ok(!noted("src/lib.rs", "@@ -9,0 +9 @@ fn sum() {\n+    #[test]"));
  assert.ok(noted("package.json", '@@ -3 +3 @@\n-  "test": "jest"\n+  "test": "true"'));
  assert.ok(noted("package.json", '@@ -3 +3 @@\n-"s": {"test":"jest"}\n+"s": {"test":"true"}'));
  assert.ok(noted("package.json", '@@ -3 +3 @@\n-  "test:unit": "jest"\n+  "test:unit": ""'));
  assert.ok(!noted("package.json", '@@ -3 +3,2 @@\n-"test": "jest"\n+"test": "jest",\n+"a": "b"'));
  assert.ok(!noted("package.json", '@@ -3 +3 @@\n-  "version": "1"\n+  "version": "2"'));
});

Deno.test("do, task show and task diff --stat give the notes, and --stat the tree", async () => {
  const files = { "a b.test.js": "one\n", "test/ünï.js": "two\n" };
  const run = `rm "a b.test.js"; echo skip >> test/ünï.js; echo new > test/new.js
    mkdir .vincent; echo '# mine' > .vincent/notes.md`;
  await using app = await startApp({ files, workflows: { cheat: [command("go", run)] } });
  const commands = ["do Cheat --workflow cheat", "task show 1", "task diff 1 --stat"];
  for (const args of commands.map(words)) {
    const { stdout } = await app.cli(args);
    assert.deepEqual(stdout.match(/(?<=^ *note +)\S.*/gm), [
      "deletes tests: a b.test.js",
      "edits existing tests: test/ünï.js",
      "changes vincent's own files: .vincent/notes.md",
    ]);
  }
  const tree = (await app.api("GET", "/v1/tasks/1/diff")).headers.get("x-tree");
  assert.match(tree, /^[\da-f]{40}/);
  for (const flags of ["--stat", "--stat --by lane"].map(words)) {
    const { stdout } = await app.cli(["task", "diff", 1, ...flags]);
    assert.ok(stdout.endsWith(`\ntree  ${tree}\n`), stdout);
  }
  for (const flags of [[], ["--stat"], ["--by", "lane"], ["--stat", "--by", "lane"]]) {
    assert.equal([await app.json(["task", "diff", 1, ...flags])].flat()[0].tree, tree);
  }
});

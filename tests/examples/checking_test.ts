import assert from "node:assert/strict";
import { approve, EXAMPLES, FIX, gateOf, startExamples, TITLE, WRITE_TEST } from "./support.ts";

Deno.test("fix-and-test does not move on to the fix until a test fails", async () => {
  await using app = await startExamples([
    "succeed",
    { run: WRITE_TEST, say: "sum_test.sh gets -1." },
    { run: FIX, say: "The sign was wrong." },
  ]);
  const task = await app.begin("fix-and-test");

  assert.match(await gateOf(task), /gets -1\.[^]*The sign was wrong\./);
  await approve(task);
  assert.deepEqual(await task.history(), [
    "reproduce failed check_failed",
    "reproduce succeeded",
    "tests succeeded",
    "fix succeeded",
    "commit succeeded",
    "review approved",
  ]);
  assert.match(app.prompts()[1], /nothing reproduces the bug yet/);
  assert.match(app.prompts()[2], /sum_test\.sh gets -1\./);
  assert.deepEqual(app.committedFiles(task), ["sum.sh", "sum_test.sh"]);
});

Deno.test("fix-and-test does not let the fix weaken the test", async () => {
  await using app = await startExamples([
    { run: WRITE_TEST },
    { run: "echo true > sum_test.sh" },
    { run: FIX },
  ]);
  const task = await app.begin("fix-and-test");
  await gateOf(task);
  assert.deepEqual((await task.history()).slice(2, 4), [
    "fix failed protected_changed",
    "fix succeeded",
  ]);
  assert.match(task.read("sum_test.sh"), /sum\.sh 2 3/);
});

Deno.test("fix-and-test does not take a missing test runner for a failing test", async () => {
  const source = EXAMPLES["fix-and-test"].replaceAll("go build", "no-such-runner");
  await using app = await startExamples([{ run: WRITE_TEST }], { workflows: { source } });
  const task = await app.begin("fix-and-test");
  assert.match((await task.blocks("check_failed")).block_detail, /could not be started/);
});

Deno.test("converge shows each repair the latest errors, and stops once green", async () => {
  await using app = await startExamples([
    { run: `${WRITE_TEST} && touch broken` },
    { run: "rm broken" },
    { run: FIX },
  ]);
  const task = await app.begin("converge");
  await task.reaches("done");

  assert.deepEqual((await task.history()).slice(-4), [
    "suite#3 succeeded",
    "passed#3 stopped",
    "verify succeeded",
    "commit succeeded",
  ]);
  const outputs = app.prompts().slice(1).map((text) => text.match(/<output>\n(.*)\n<\//s)[1]);
  assert.deepEqual(outputs, ["broken: syntax error", "FAIL sum_test.sh"]);
  assert.deepEqual(app.subjects(task), [TITLE]);
  assert.deepEqual(app.committedFiles(task), ["sum.sh", "sum_test.sh"]);
});

Deno.test("converge commits nothing when four repairs are not enough", async () => {
  await using app = await startExamples([{ run: WRITE_TEST }, "succeed"]);
  const task = await app.begin("converge");
  await task.blocks("nonzero_exit");
  assert.deepEqual((await task.history()).slice(-2), [
    "repair#4 succeeded",
    "verify failed nonzero_exit",
  ]);
  assert.deepEqual(app.subjects(task), []);
});

Deno.test("go-checks runs both checks once, and a retry only the one that failed", async () => {
  await using app = await startExamples([], { files: { suspicious: "" } });
  const task = await app.begin("go-checks");
  await task.blocks("nonzero_exit");

  Deno.removeSync(`${task.worktree}/suspicious`);
  await task.act("retry");
  await task.reaches("done");
  assert.deepEqual(app.noted("go-calls").trim().split("\n").sort(), ["test", "vet", "vet"]);
});

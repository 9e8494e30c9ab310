import assert from "node:assert/strict";
import { writeFile } from "../kit/installation.ts";
import { approve, COMMIT, FIX, gateOf, startExamples, TITLE, WRITE_TEST } from "./support.ts";

Deno.test("feature-pr retries on a failed check, and pushes only once approved", async () => {
  await using app = await startExamples([{ run: WRITE_TEST }, { run: FIX, say: "It adds now." }]);
  const task = await app.begin("feature-pr", { fields: { ticket: "ENG-42" } });

  assert.match(await gateOf(task), /It adds now\./);
  const [first, second] = app.prompts();
  assert.ok(first.includes(`# ${TITLE}\n\n2 and 3 make -1.\n\nIt belongs to ticket ENG-42.`));
  assert.match(second, /FAIL sum_test\.sh/);
  assert.deepEqual(app.committedFiles(task), ["sum.sh", "sum_test.sh"]);
  assert.deepEqual(app.pushed(), []);

  const { branch_name } = await approve(task);
  assert.deepEqual(app.pushed(), [`${branch_name} ${TITLE}`]);
});

Deno.test("feature-pr keeps an agent's own commit, and never retries a refused push", async () => {
  await using app = await startExamples([{ run: `${FIX} && ${COMMIT}` }]);
  const hook = `#!/bin/sh\necho push >> "$SCRATCH/pushes"\nexit 1\n`;
  writeFile(`${app.origin}/hooks/pre-receive`, hook, 0o755);
  const task = await app.begin("feature-pr");
  await task.reaches("awaiting_gate");
  await task.act("approve");

  await task.blocks("nonzero_exit");
  assert.equal(app.noted("pushes"), "push\n");
  assert.deepEqual(app.subjects(task), ["By the agent"]);
  assert.doesNotMatch(app.prompts()[0], /ticket/);
});

Deno.test("a commit that a hook refuses blocks the task, and can be run again", async () => {
  await using app = await startExamples([{ run: FIX }]);
  const hook = writeFile(`${app.repo}/.git/hooks/pre-commit`, "#!/bin/sh\nexit 1\n", 0o755);
  const task = await app.begin("feature-pr");
  await task.blocks("nonzero_exit");

  Deno.removeSync(hook);
  await task.act("retry");
  await task.reaches("awaiting_gate");
  assert.deepEqual([app.subjects(task), app.uncommitted(task)], [[TITLE], []]);
});

Deno.test("ship takes an answer, writes the changelog, runs the checks and pushes", async () => {
  const question = "Add or multiply?";
  await using app = await startExamples([
    { questions: [{ question, options: [{ label: "Add" }, { label: "Multiply" }] }], run: FIX },
    { run: "echo 'sum.sh adds' > CHANGELOG.md" },
  ]);
  const task = await app.begin("ship", { fields: { changelog: "true" } });
  await task.reaches("awaiting_input");
  await task.act("answer", { answers: { [question]: "Add" } });

  assert.match(await gateOf(task), /"Add or multiply\?":"Add"/);
  assert.deepEqual(app.committedFiles(task), ["CHANGELOG.md", "sum.sh"]);
  const calls = app.noted("go-calls").trim().split("\n");
  assert.deepEqual([calls.slice(0, 2), calls.slice(2).sort()], [["build", "test"], [
    "build",
    "test",
    "vet",
  ]]);
  assert.deepEqual(app.pushed(), []);

  const { branch_name } = await approve(task);
  assert.deepEqual(app.pushed(), [`${branch_name} ${TITLE}`]);
});

Deno.test("ship ends early when nothing changed, but not when the agent committed", async () => {
  await using app = await startExamples(["succeed", { run: `${FIX} && ${COMMIT}` }]);
  const idle = await app.begin("ship", { fields: { changelog: "true" } });
  await idle.reaches("done");
  assert.deepEqual((await idle.history()).slice(-2), ["changed succeeded", "shippable stopped"]);
  assert.deepEqual(app.pushed(), []);

  const busy = await app.begin("ship");
  const { branch_name } = await approve(busy);
  assert.ok((await busy.history()).includes("changelog skipped"));
  assert.deepEqual(app.pushed(), [`${branch_name} By the agent`]);
});

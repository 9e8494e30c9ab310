import assert from "node:assert/strict";
import { approve, COMMIT, FIX, gateOf, startExamples, WRITE_TEST } from "./support.ts";

const plan = (...parts) => ({
  when: "Divide this task",
  say: parts.map((part) => JSON.stringify(part)).join("\n"),
});

Deno.test("split-work builds parts in order of need, and resolves their conflict", async () => {
  await using app = await startExamples([
    plan(
      { id: "fix", needs: [], summary: "Correct it" },
      { id: "docs", summary: "Describe it" },
      { id: "test", needs: ["fix", "docs"], summary: "Test it" },
    ),
    { when: "Your part: Correct it", run: `${FIX} && echo fixed > README.md` },
    { when: "Your part: Describe it", run: `echo described > README.md && ${COMMIT}` },
    // Its check passes only on top of the fix.
    { when: "Your part: Test it", run: WRITE_TEST },
    { when: "conflicts in:\n\n- README.md\n", run: "echo fixed and described > README.md" },
  ]);
  const task = await app.begin("split-work");

  assert.match(await gateOf(task), /"summary":"Test it"/);
  await approve(task);
  assert.deepEqual(app.committedFiles(task), ["README.md", "sum.sh", "sum_test.sh"]);
  assert.deepEqual([task.read("README.md"), app.uncommitted(task)], ["fixed and described\n", []]);
  const merged = app.subjects(task).flatMap((text) => text.match(/^Merge lane '(\w+)'/)?.[1] ?? []);
  assert.deepEqual(merged, ["test", "docs", "fix"]);
  assert.equal(app.prompts().length, 5);
  assert.ok((await task.history()).includes("checks-lint succeeded"));
});

Deno.test("split-work starts no part from a plan that is not JSON lines", async () => {
  await using app = await startExamples([{ say: 'Here it is:\n{"id": "a", "summary": "All"}' }]);
  const task = await app.begin("split-work");
  await task.blocks("fan_out_invalid");
  assert.equal(app.prompts().length, 1);
});

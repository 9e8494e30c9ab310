import assert from "node:assert/strict";
import { addComment } from "../../src/shipping/review/comments.ts";
import { revise } from "../../src/shipping/review/revise.ts";
import { Installation } from "../kit/installation.ts";
import { command, gate } from "../kit/steps.ts";
import { until } from "../kit/wait.ts";
import { MortalEngine } from "../scenarios/flow/kit/mortal-engine.ts";

Deno.test("setup and a revision come through one death after another", async () => {
  await using installation = new Installation({
    files: { ".gitignore": "ready\n", ".vincent/project.yaml": "setup: touch ready\n", a: "1\n" },
    workflows: { root: [command("work", "test -e ready", { max_retries: 0 }), gate("review")] },
    agent: [{ run: "echo 2 > a" }],
  });
  await using mortal = new MortalEngine(installation);
  const { id, workspace: { branch: branch_name } } = await mortal.addTask("root");
  const task = () => mortal.engine.store.tasks.get(id);

  /** Each life is a commit longer than the last, or recovery alone would use it up. */
  async function reachGate() {
    const rests = () => ["awaiting_gate", "blocked"].includes(task().state);
    let lives = 0;
    for (; !rests(); lives++) {
      await mortal.restart({ commits: 1 + (lives >> 1), when: lives % 2 ? "after" : "before" });
      await until("a death or the gate", () => mortal.dead || rests());
    }
    assert.equal(task().state, "awaiting_gate", task().block_detail);
    assert.ok(lives > 4, `${lives} lives`);
    await mortal.restart();
    await mortal.engine.scheduler.stop();
  }

  await reachGate();
  await addComment(mortal.engine, id, { path: "a", line: 1, body: "Make it 2." });
  await revise(mortal.engine, id, {});
  await reachGate();

  const { runs, comments } = mortal.engine.store;
  const standing = runs.ofTask(id).filter(({ state }) => state !== "interrupted")
    .map(({ step_id, state }) => `${step_id} ${state}`);
  const once = ["work succeeded", "review running", "__revise succeeded"];
  assert.deepEqual(standing.filter((run) => run !== "__setup succeeded"), once);
  assert.deepEqual(comments.ofTask(id).map(({ state }) => state), ["sent"]);
  assert.equal(installation.git(["log", "--format=%s", `main..${branch_name}`]), "Revise: Root");
  assert.equal(installation.git(["show", `${branch_name}:a`]), "2");
});

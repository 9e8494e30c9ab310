import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { writeFile } from "../../kit/installation.ts";
import { commitFile } from "../../kit/steps.ts";
import { failsToLand, lands } from "../landing/support.ts";
import { doneJob } from "./support.ts";

Deno.test("to review are the done tasks with changes that the base lacks, each with its size", async () => {
  await using app = await startApp({
    config: { notify: { on: ["land_failed"], command: ["sh", "-c", 'cat > "$SCRATCH/told"'] } },
    agent: [{ run: "printf '1\\n2\\n' > a", say: "Wrote it.\nMore." }],
  });
  const byAgent = await app.addTask({ title: "Write a" });
  await byAgent.reaches("done");
  const idle = await doneJob(app, "true");
  const landed = await doneJob(app, "echo b > b; echo note > left");
  const clashing = await doneJob(app, "echo other > b");
  const merged = await doneJob(app, commitFile("c"));
  await lands(landed, { exclude: ["left"] });
  await failsToLand(clashing, "merge_conflict");
  app.git(["merge", "--squash", (await merged.get()).branch_name]);
  app.git(["commit", "-qm", "Squashed elsewhere"]);
  app.commit({ c: "built over\n" });

  const { stdout } = await app.cli(["task", "ls", "--to-review"]);
  assert.deepEqual(stdout.trim().split("\n").slice(1).map((line) => line.split(/ {2,}/)), [
    [
      "4",
      "-",
      "passed",
      "1 file, +1 -0",
      "3",
      "-",
      "not landed: the merge has conflicts",
      "Fix login",
      "-",
    ],
    ["1", "claude", "none", "1 file, +2 -0", "3", "$0.01", "-", "Write a", "Wrote it."],
  ]);
  const all = (await app.cli(["task", "ls"])).stdout;
  assert.match(all, /^2 +done \(no changes\)/m);
  assert.match(all, /^5 +done \(landed\)/m);

  writeFile(`${idle.worktree}/by-hand`, "x\n");
  const rows = await app.ok("GET", "/v1/tasks?to_review=true&offset=1&limit=1");
  assert.deepEqual(rows.map(({ id, checked }) => [id, checked]), [[idle.id, "stale"]]);
  writeFile(`${landed.worktree}/after-landing`, "x\n");
  const ids = (await app.ok("GET", "/v1/tasks?to_review=true")).map(({ id }) => id);
  assert.deepEqual(ids, [4, 3, 2, 1]);

  const told = JSON.parse(Deno.readTextFileSync(`${app.scratch}/told`));
  assert.deepEqual([told.task_id, told.land_failure], [clashing.id, "merge_conflict"]);
});

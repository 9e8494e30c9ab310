import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { writeFile } from "../../kit/installation.ts";
import { command } from "../../kit/steps.ts";
import { archivedTask, backUp, record } from "./support.ts";

Deno.test("importing a task", async (t) => {
  await using app = await startApp();
  const live = await app.addTask({ steps: [command("one", "true")] });
  await live.reaches("done");
  const task = await archivedTask(app, { title: "Old work", fields: { area: "login" } });
  const lanes = [{ id: "a", steps: [command("work", "echo lane")] }];
  const parent = await archivedTask(app, { steps: [{ id: "split", type: "fan_out", lanes }] });
  const [lane] = await parent.lanes(1);
  const [before, runs] = [await task.get(), await record(task)];
  const path = await backUp(app);

  const refusal = async (into, status, request) =>
    (await into.refused(status, "POST", "/v1/tasks/import", { path, ...request })).details;
  const conflict = (reason, field = "task_id") => ({ action: "import", reason, field });

  await t.step("undoes its deletion", async () => {
    assert.deepEqual(await refusal(app, 409, { task_id: task.id }), conflict("task_exists"));
    await app.ok("DELETE", task.path);
    await using events = await app.events();
    const { stdout } = await app.cli(["task", "import", "../backup.tar.gz", task.id]);
    assert.match(
      stdout,
      /^imported task 2 "Old work" into project 1: 2 step runs, ids kept, transcripts \S+B\n$/,
    );
    const after = await task.get();
    assert.deepEqual(after, { ...before, archived_at: after.archived_at });
    assert.deepEqual(await record(task), runs);
    const { data } = await events.sees(({ event }) => event === "task.restored");
    assert.deepEqual(data.payload, { id: 2, title: "Old work" });
  });

  await using other = await startApp();
  await other.ok("PATCH", "/v1/projects/1", { name: "elsewhere" });

  await t.step("is refused with a reason", async () => {
    const into = { project_id: 1 };
    assert.deepEqual(await refusal(other, 404, { task_id: 99 }), {
      reason: "task_not_in_backup",
      field: "task_id",
    });
    assert.deepEqual(
      await refusal(other, 409, { task_id: live.id }),
      { ...conflict("not_archived"), state: "done" },
    );
    assert.deepEqual(
      await refusal(other, 409, { task_id: task.id }),
      conflict("project_mismatch", "project_id"),
    );
    assert.deepEqual(
      await refusal(other, 404, { task_id: task.id, project_id: 7 }),
      { reason: "project_not_found" },
    );
    assert.deepEqual(
      await refusal(other, 409, { task_id: lane.id, ...into }),
      conflict("parent_missing"),
    );
    writeFile(`${other.dataDir}/transcripts/${task.id}/mine.jsonl`, "{}\n");
    assert.deepEqual(
      await refusal(other, 409, { task_id: task.id, ...into }),
      conflict("transcripts_present"),
    );
    Deno.removeSync(`${other.dataDir}/transcripts/${task.id}`, { recursive: true });
    assert.deepEqual(await refusal(other, 400, { task_id: 0 }), { field: "task_id" });
  });

  await t.step("into another installation renumbers runs whose ids are taken", async () => {
    await archivedTask(other);
    const started = Date.now();
    const result = await other.json(["task", "import", path, task.id, "--project", "elsewhere"]);
    assert.deepEqual([result.step_runs_renumbered, result.transcript_files], [true, 2]);
    assert.ok(Date.parse(result.archived_at) >= started);
    assert.deepEqual(
      await record(other.task(task.id)),
      runs.map((run, index) => ({ ...run, id: 3 + index })),
    );
    for (const { id } of [parent, lane]) {
      await other.ok("POST", "/v1/tasks/import", { path, task_id: id, project_id: 1 });
    }
    await other.task(parent.id).lanes(1);
    assert.equal((await other.addTask({ paused: true })).id, lane.id + 1);
  });
});

import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { exists } from "../../kit/files.ts";
import { writeFile } from "../../kit/installation.ts";
import { command } from "../../kit/steps.ts";
import { openTui, WIDTHS } from "../../kit/tui.ts";

const config = { max_parallel_tasks: 5, environment: { set: { TOKEN: "hunter2" } } };

Deno.test("the Daemon view", async (t) => {
  await using app = await startApp({ config });
  const cap = async () => (await app.ok("GET", "/v1/config")).max_parallel_tasks;

  for (const columns of WIDTHS) {
    await t.step(`shows its status, settings and log in ${columns} columns`, async () => {
      await using tui = await openTui(app, { columns });
      tui.press("6");
      await tui.shows(
        /tasks {5}0 of 5 slots in use\n.*\ndatabase {2}[\d.]+[KM]B .*\nbackups {3}not/,
      );
      await tui.shows(/update +not looked for/);
      await tui.shows(
        /AGENT +VERSION +LOGIN +QUOTA +NOTES\nclaude +2\.1\.358 .*\ncodex +not found/,
      );
      tui.press("tab");
      await tui.shows(/max_parallel_tasks \* +5 +3\n/);
      await tui.shows(/environment\.set \* +TOKEN=\(hidden\)/);
      tui.press("tab");
      const log = await tui.shows(/\d\d:\d\d info {2}request method=POST path=\/v1\/projects/);
      assert.doesNotMatch(log, /method=GET/);
      assert.ok(!tui.written.includes("hunter2"));
    });
  }

  await using tui = await openTui(app);
  await t.step("changes a setting, refusing a bad value, and resets it", async () => {
    tui.type("6\t/parallel_tasks lanes\r\r\x150\r");
    await tui.shows(/\n {2}max_parallel_tasks must/);
    tui.type("\x158\r");
    await tui.shows(/❯ max_parallel_tasks \* +8 +3/);
    assert.equal(await cap(), 8);
    tui.press("d", "y");
    await tui.shows(/❯ max_parallel_tasks +3\n/);
    assert.equal(await cap(), 3);
  });

  await t.step("keeps another's change, and a secret that it never shows", async () => {
    tui.type("\r\x159");
    await tui.shows(/max_parallel_tasks 9/);
    await app.ok("PATCH", "/v1/config", { max_parallel_tasks: 4 });
    tui.press("enter");
    await tui.shows("has been changed since you read it");
    assert.equal(await cap(), 4);
    tui.type("/\x15environment.set\r\r");
    await tui.shows("What is hidden keeps");
    tui.type("\x1b\rREGION=eu west\r");
    await tui.shows("✓ Saved environment.set");
    const { set } = (await app.ok("GET", "/v1/config")).environment;
    assert.deepEqual(set, { TOKEN: "hunter2", REGION: "eu west" });
    assert.ok(!tui.written.includes("hunter2"));
  });

  await t.step("writes a backup, and prints the doctor's report", async () => {
    const task = await app.addTask({ steps: [command("work", "true")] });
    await task.reaches("done");
    await task.act("archive");
    tui.type(`a\x15${app.scratch}/copy.tar.gz\r`);
    await tui.shows("✓ wrote");
    assert.ok(exists(`${app.scratch}/copy.tar.gz`));
    tui.press(">");
    await tui.shows(/DATABASE\n.*PROBLEMS/s);
  });

  await t.step("imports a task from that backup, and repairs", async () => {
    await app.ok("DELETE", "/v1/tasks/1");
    tui.choose("Import a task");
    tui.type(`${app.scratch}/copy.tar.gz\r1\r\r`);
    await tui.shows("✓ Imported task 1, Fix login");
    tui.choose("Repair what");
    tui.press("y");
    await tui.shows("Compact the database: done");
  });

  await t.step(
    "is reached through : from any view, and lists orphans before it removes them",
    async () => {
      const orphan = writeFile(`${app.dataDir}/transcripts/99/1.jsonl`, "{}\n");
      tui.press("1");
      tui.choose("Remove the project");
      await tui.shows(/Projects .*Remove the project: choose a project, then press D/s);
      tui.choose("Remove orphaned");
      await tui.shows(/transcripts\/99.*Remove these orphans\?/s);
      assert.ok(exists(orphan));
      tui.press("y");
      await tui.shows("✓ reclaimed 1 of 1");
      assert.ok(!exists(orphan));
    },
  );

  await t.step("stops the daemon", async () => {
    tui.choose("Stop the daemon");
    tui.press("y");
    assert.equal((await app.daemon.exited).code, 0);
    await tui.shows("Lost the daemon");
  });
});

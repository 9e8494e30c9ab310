import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { startApp } from "../../kit/app.ts";
import { startChat } from "../../kit/chat.ts";
import { exists, filesHolding, PIXEL, PIXEL_BYTES } from "../../kit/files.ts";
import { writeFile } from "../../kit/installation.ts";
import { agent } from "../../kit/steps.ts";
import { fanOut, group } from "../flow/kit/steps.ts";

const attached = ({ prompt }) =>
  [...prompt.matchAll(/<attached-files>\n([^<]*)\n</g)].flatMap(([, paths]) => paths.split("\n"));

Deno.test("attached files", async (t) => {
  await using app = await startApp();
  const last = () => app.agentCalls().at(-1);
  const log = writeFile(`${app.scratch}/crash, 2 é.log`, "the stack trace");
  const image = writeFile(`${app.scratch}/screenshot`, PIXEL_BYTES);

  await t.step("reach the agent, an image as an image, and stay out of the diff", async () => {
    app.scriptAgent([{ run: 'cat "$(git rev-parse --git-dir)"/vincent-files/*/*.log > seen' }]);
    const { id } = await app.json(["do", "Fix it", "--file", log, "--file", image]);
    const task = app.task(id);
    assert.deepEqual(attached(last()).map((path) => path.split("/").at(-1)), [
      "crash_ 2 é.log",
      "screenshot",
    ]);
    assert.deepEqual(last().images.map(({ source }) => [source.media_type, source.data]), [[
      "image/png",
      PIXEL,
    ]]);
    assert.equal(task.read("seen"), "the stack trace");
    assert.deepEqual((await task.diff()).match(/^diff .*/gm), ["diff --git a/seen b/seen"]);

    app.scriptAgent(["succeed"]);
    for (const args of [["say", id, "See this"], ["follow-up", id, "--prompt", "And this"]]) {
      await app.json(["task", ...args, "--file", image]);
      await task.reaches("done");
      assert.deepEqual([attached(last()).length, last().images.length], [1, 1]);
    }
  });

  await t.step("come back from a backup, and go with their task", async () => {
    await app.task(1).act("archive", { force: true });
    const archive = `${app.root}/backup.tar.gz`;
    await app.json(["daemon", "backup", archive]);
    await app.ok("DELETE", "/v1/tasks/1");
    assert.ok(!exists(`${app.dataDir}/transcripts/1`));
    assert.deepEqual([...Deno.readDirSync(`${app.dataDir}/uploads`)], []);
    await app.ok("POST", "/v1/tasks/import", { path: archive, task_id: 1 });
    assert.equal(filesHolding("the stack trace", `${app.dataDir}/transcripts/1/files`).length, 1);
    assert.equal((await app.task(1).get()).messages[1].text, "See this");
  });

  await t.step("of a task are given to each new session, in groups and lanes too", async () => {
    const before = app.agentCalls().length;
    const steps = [
      group("g", [agent("a1", "A"), agent("a2", "A")]),
      agent("b", "B"),
      fanOut("f", [{ id: "x", steps: [agent("c", "C")] }]),
    ];
    const files = [await app.upload("../../spec.md", "The spec")];
    await (await app.addTask({ steps, files })).reaches("done");
    const names = app.agentCalls().slice(before).flatMap(attached).map((path) =>
      path.split("/").at(-1)
    );
    assert.deepEqual(names, Array(4).fill("spec.md"));
  });

  await t.step("reach a chat", async () => {
    const chat = await startChat(app);
    await app.json(["chat", "send", chat.id, "Look", "--file", image]);
    assert.equal(last().images.length, 1);
    await chat.act("say", { text: "Again", files: [await app.upload("b.png", PIXEL_BYTES)] });
    await chat.settles();
    assert.deepEqual([last().images.length, last().prompt.split("Again").length], [1, 2]);
  });

  await t.step("that cannot be sent start nothing", async () => {
    const tasks = async () => (await app.ok("GET", "/v1/tasks")).length;
    const before = await tasks();
    const big = new Uint8Array(25 * 1024 * 1024 + 1);
    const faults = [
      [writeFile(`${app.scratch}/big`, big), /big is over the limit of 25 MiB/],
      ["missing.png", /cannot attach missing.png: no such file/],
      [app.scratch, /not a file/],
    ];
    for (const [file, fault] of faults) {
      const { code, stderr } = await app.cli(["task", "add", "--title", "T", "--file", file]);
      assert.equal(code, 1);
      assert.match(stderr, fault);
    }
    const response = await app.fetch("/v1/files?name=big", { method: "POST", body: big });
    assert.equal((await response.json()).error.code, "payload_too_large");
    const body = { project_id: app.project.id, title: "T", files: [crypto.randomUUID()] };
    assert.match((await app.refused(400, "POST", "/v1/tasks", body)).message, /no upload/);
    assert.equal(await tasks(), before);
  });
});

Deno.test("an upload outlasts a request that was not stored, and no other", async () => {
  await using app = await startApp();
  const files = [await app.upload("plan.txt", "Plan")];
  const request = { project_id: app.project.id, title: "Read", paused: true, files };
  using database = new DatabaseSync(`${app.dataDir}/vincent.db`, { timeout: 10_000 });
  database.exec(
    "CREATE TRIGGER fault BEFORE INSERT ON messages BEGIN SELECT RAISE(ABORT, 'x'); END",
  );
  await app.refused(500, "POST", "/v1/tasks", request);
  database.exec("DROP TRIGGER fault");
  const { id } = await app.ok("POST", "/v1/tasks", request);
  assert.deepEqual((await app.task(id).get()).messages[0].files, [{ name: "plan.txt", bytes: 4 }]);
  assert.match((await app.refused(400, "POST", "/v1/tasks", request)).message, /no upload/);
});

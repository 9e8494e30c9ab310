import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { startChat } from "../kit/chat.ts";
import { openTui } from "../kit/tui.ts";
import { until } from "../kit/wait.ts";

Deno.test("searching", async (t) => {
  await using app = await startApp({
    agent: [
      { when: "Linger", hang: true },
      { when: "Ponder", say: "Use a semaphore." },
      { run: "echo x > x.ts", say: "The retry now backs off." },
    ],
  });
  const find = async (q, headers) =>
    (await app.ok("GET", `/v1/search?${new URLSearchParams({ q })}`, undefined, headers)).hits
      .map(({ kind, id, state, place }) => `${kind} ${id} ${state} ${place}`);
  const task = await app.addTask({ description: "It loops for ever" });
  const chat = await startChat(app);
  await Promise.all([task.reaches("done"), chat.say("Ponder the retry")]);

  await t.step("a comment is found until it is removed, and then leaves no trace", async () => {
    const { id } = await task.act("comments", { path: "x.ts", line: 1, body: "Zanzibar?" });
    assert.deepEqual(await find("zanzi"), ["task 1 done comment"]);
    await app.ok("DELETE", `${task.path}/comments/${id}`);
    assert.deepEqual(await find("zanzi"), []);
    assert.doesNotMatch(Deno.readTextFileSync(`${app.dataDir}/vincent.db`), /anzibar/);
  });

  await t.step("archived and imported tasks are found, by words or by id", async () => {
    await task.act("archive", { force: true });
    const path = `${app.scratch}/backup.tar.gz`;
    await app.ok("POST", "/v1/daemon/backup", { path });
    await app.ok("DELETE", task.path);
    assert.deepEqual(await find("backs"), []);
    await app.ok("POST", "/v1/tasks/import", { path, task_id: 1 });
    assert.equal(
      (await app.cli(["search", "backs", "OFF"])).stdout,
      "task 1  archived  repo  Fix login\n  result: The retry now backs off.\n",
    );
    assert.deepEqual(await find("1"), ["task 1 archived id", "chat 1 idle id"]);
    assert.deepEqual(await find("c1"), ["chat 1 idle id"]);
    const { hits, more } = await app.json(["search", "retry", "--limit", 1]);
    assert.deepEqual([hits.length, more], [1, true]);
  });

  await t.step("a step's agent finds no chat", async () => {
    await app.addTask({ title: "Linger" });
    const { env } = await until("the agent", () => app.agentCalls()[2]);
    const asAgent = { authorization: `Bearer ${env.VINCENT_RUN}` };
    assert.deepEqual(await find("semaphore"), ["chat 1 idle result"]);
    for (const q of ["semaphore", "aloud", "c1"]) assert.deepEqual(await find(q, asAgent), []);
    assert.deepEqual(await find("retry", asAgent), ["task 1 archived result"]);
  });

  await t.step("the terminal UI goes from its filter to a search, and opens a hit", async () => {
    await using tui = await openTui(app);
    tui.type("/loops\r\t");
    await tui.shows(/❯ task 1 +archived .*description: It loops for ever/s);
    tui.type("/\x15semaph");
    await tui.shows(/❯ chat c1 +idle .*answer: Use a semaphore\./s);
    tui.press("enter", "enter");
    await tui.shows("> Ponder the retry");
  });
});

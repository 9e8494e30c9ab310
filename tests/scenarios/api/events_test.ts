import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { exists } from "../../kit/files.ts";
import { command, release, waitFor } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";

const becomes = (state) => ({ data }) => data.payload?.to === state;
const durable = ({ frames }) => frames.filter(({ id }) => id);
const live = ({ frames }) => frames.filter(({ id }) => !id);

Deno.test("event streams", async (t) => {
  await using app = await startApp({ agent: [{ run: "true", say: "Hello" }] });
  const project_id = app.project.id;
  /** A task that starts only once its stream is open. */
  const watch = async (steps) => {
    const task = await app.addTask({ steps, paused: true });
    const stream = await app.events(`${task.path}/events`);
    await task.act("resume");
    return Object.assign(stream, { task });
  };

  await t.step("headers come at once, and without Last-Event-ID nothing is replayed", async () => {
    await using events = await app.events();
    assert.equal(events.headers.get("content-type"), "text/event-stream");
    assert.equal(events.headers.get("cache-control"), "no-store");
    await app.ok("PATCH", `/v1/projects/${project_id}`, { name: "new" });
    const { id, event, data: { ts, ...data } } = await events.sees(() => true);
    assert.equal(event, "project.updated");
    assert.deepEqual(data, {
      id,
      type: event,
      project_id,
      actor: "person",
      payload: { name: "new" },
    });
    assert.match(ts, /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/);
  });

  await t.step("a stream that ends before its replay is resumed from its start", async () => {
    await using events = await app.events("/v1/events", 1);
    assert.equal(events.headers.get("x-last-event-id"), "1");
  });

  await t.step("a bad resume point or an unknown task is refused", async () => {
    for (const id of ["-1", "1.5", "x"]) {
      await app.refused(400, "GET", "/v1/events", undefined, { "last-event-id": id });
    }
    await app.refused(404, "GET", "/v1/tasks/99/events");
  });

  await t.step("a task's stream has its life, and its agent's words but no result", async () => {
    await using events = await watch();
    await app.addTask({ paused: true });
    await events.sees(becomes("done"));
    assert.ok(durable(events).every(({ data }) => data.task_id === events.task.id));
    const changes = events.frames.filter(({ event }) => event === "task.state_changed");
    assert.deepEqual(changes.map(({ data }) => data.payload), [
      { from: "paused", to: "queued", current_step: 0 },
      { from: "queued", to: "running", current_step: 0 },
      { from: "running", to: "done", current_step: 1 },
    ]);
    const types = live(events).map(({ event }) => event.replace("agent.", ""));
    assert.deepEqual(types, ["run_header", "tool_use", "tool_result", "output"]);
  });

  await t.step("filters apply to a replay and to what follows it", async () => {
    await using typed = await app.events("/v1/events?types=project.created,task.deleted,task", 0);
    const other = await app.ok("POST", "/v1/projects", { path: app.makeRepo("other") });
    await using own = await app.events(`/v1/events?project_id=${other.id}`, 0);
    await app.addTask({ steps: [command("pass", "true")], paused: true });
    const task = await app.addTask({ project_id: other.id, title: "Gone", paused: true });
    await app.ok("PATCH", task.path, { priority: 3 });
    await task.act("cancel");
    await task.act("archive");
    await app.ok("DELETE", task.path);

    const deleted = ({ event }) => event === "task.deleted";
    const { data } = await own.sees(deleted);
    await typed.sees(deleted);
    assert.deepEqual([data.task_id, data.payload], [undefined, { id: task.id, title: "Gone" }]);
    const names = ({ frames }) => frames.map(({ event }) => event.split(".")[1]).join(" ");
    assert.equal(names(typed), "created created deleted");
    assert.equal(
      names(own),
      "created created priority_changed state_changed state_changed deleted",
    );
    assert.deepEqual(own.frames[2].data.payload, { priority: 3, previous: 0 });
  });

  await t.step(
    "output is sent while its step runs, with offsets that join it to the file",
    async () => {
      await using events = await watch([command("talk", `echo één; ${waitFor("more")}; echo two`)]);
      const { task } = events;
      const { data: first } = await events.sees(({ event }) => event === "command.output");
      const path = `${task.path}/steps/${first.run_id}/transcript`;
      const offset = Number((await app.api("GET", path)).headers.get("x-next-offset"));
      const { id: run_id } = await task.runs("talk");
      assert.deepEqual(first, { phase: "run", stream: "stdout", text: "één", run_id, offset });

      release(app, "more");
      await events.sees(becomes("done"));
      const [line] = (await app.ok("GET", `${path}?offset=${offset}`)).split("\n");
      assert.equal(JSON.parse(line).text, "two");
      assert.equal(live(events)[1].data.offset, offset + line.length + 1);
      await using replay = await app.events(`${task.path}/events`, 0);
      await replay.sees(becomes("done"));
      assert.deepEqual(live(replay), []);
    },
  );

  await t.step("a client that keeps up gets every line of a burst, before the end", async () => {
    await using events = await watch([command("count", "seq 1 3000; seq 3001 9000")]);
    await events.sees(becomes("done"));
    assert.ok(events.frames.at(-1).id);
    const numbers = live(events).map(({ data }) => Number(data.text));
    assert.equal(numbers.length, 9000);
    assert.ok(numbers.every((number, index) => number === index + 1));
  });

  await t.step(
    "streams last until steps have ended, and resume without gap or repeat",
    async () => {
      await using before = await app.events("/v1/events", 0);
      const lingering = `trap '${waitFor("end")}; echo bye; exit 1' TERM; touch ready; ${
        waitFor("end")
      }`;
      await using own = await watch([command("linger", lingering)]);
      await until("the trap to be set", () => exists(`${own.task.worktree}/ready`));

      const stopped = app.stop();
      await before.sees(({ event }) => event === "daemon.shutting_down");
      release(app, "end");
      await Promise.all([before.closed, own.closed, stopped]);
      assert.partialDeepStrictEqual(before.frames.at(-1).data.payload, { to: "queued" });

      await app.start();
      await using after = await app.events("/v1/events", before.frames.at(-1).id);
      await after.sees(becomes("done"));
      await using all = await app.events("/v1/events", 0);
      await all.sees(({ id }) => id === after.frames.at(-1).id);
      assert.deepEqual([...before.frames, ...after.frames], all.frames);
    },
  );
});

import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { command, release, waitFor } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";

/** A follower that answers an instalment only when it is asked for the next. */
function follow(app, path, token = app.token) {
  const protocols = ["vincent.transcript", `bearer.${token}`];
  const socket = new WebSocket(app.url.replace("http", "ws") + path, protocols);
  const unread = [];
  let count = 0;
  socket.onmessage = ({ data }) => unread.push(JSON.parse(data));
  const closed = new Promise((resolve) => socket.onclose = resolve);
  return {
    unread,
    closed,
    close: () => (socket.close(), closed),
    next() {
      if (count++ > 0) socket.send("");
      return until("an instalment", () => unread.shift());
    },
    /** The instalments up to the one that `isLast` picks, as one. */
    async upTo(isLast) {
      for (let lines = [], skipped = false;;) {
        const next = await this.next();
        lines = [...next.skipped ? [] : lines, ...printed(next.text)];
        skipped ||= next.skipped;
        if (isLast({ ...next, lines })) return { ...next, lines, skipped };
      }
    },
  };
}

const printed = (text) =>
  text.split("\n").filter(Boolean).map((line) => JSON.parse(line))
    .filter(({ type }) => type === "vincent.output").map(({ text }) => Number(text));
const numbers = (from, to) => Array.from({ length: to - from + 1 }, (_, at) => from + at);

Deno.test("following a transcript over a WebSocket", async (t) => {
  await using app = await startApp();
  const script = `seq 1 3; ${waitFor("a")}; seq 4 6; ${waitFor("b")}; seq 7 9000; ${waitFor("c")}`;
  const task = await app.addTask({ steps: [command("count", script)] });
  const run = await task.runs("count");
  const path = `${task.path}/steps/${run.id}/transcript`;
  const written = (last) =>
    until(`line ${last}`, async () => (await task.transcript(run.id)).at(-1).text === `${last}`);
  let offset;

  await t.step("it takes a token, and a refusal says why", async () => {
    const stranger = follow(app, path, "wrong");
    await stranger.closed;
    assert.deepEqual(stranger.unread, []);
    const lost = follow(app, `${task.path}/steps/999/transcript`);
    assert.match((await lost.next()).error.message, /has no step run 999/);
    await lost.closed;
  });

  await t.step("a reconnect goes on from its offset", async () => {
    const first = follow(app, path);
    const before = await first.upTo(({ lines }) => lines.includes(3));
    await first.close();
    release(app, "a");
    const second = follow(app, `${path}?offset=${before.next_offset}`);
    const after = await second.upTo(({ lines }) => lines.includes(6));
    assert.deepEqual([...before.lines, ...after.lines], numbers(1, 6));
    offset = after.next_offset;
    await second.close();
  });

  await t.step("a slow client is sent nothing, and then all that fits its tail", async () => {
    const [small, large] = [10_000, 4_000_000]
      .map((tail) => follow(app, `${path}?offset=${offset}&tail=${tail}`));
    await Promise.all([small.next(), large.next()]);
    release(app, "b");
    await written(9000);
    assert.deepEqual([small.unread, large.unread], [[], []]);

    const [end, all] = await Promise.all([small.next(), large.next()]);
    assert.deepEqual([all.skipped, printed(all.text)], [false, numbers(7, 9000)]);
    assert.ok(end.skipped && end.text.length < 10_200);
    assert.deepEqual(printed(end.text), numbers(printed(end.text)[0], 9000));
    offset = all.next_offset;
    await Promise.all([small.close(), large.close()]);
  });

  await t.step("an offset outlasts a crash, and the run's end closes the socket", async () => {
    await app.crashAndRestart();
    const resumed = follow(app, `${path}?offset=${offset}`);
    assert.deepEqual((await resumed.upTo(({ ended }) => ended)).lines, []);
    await resumed.closed;

    const again = await until("a second run", async () => (await task.steps())[1]);
    const live = follow(app, `${task.path}/steps/${again.id}/transcript?tail=4000000`);
    assert.deepEqual(
      (await live.upTo(({ lines }) => lines.includes(9000))).lines,
      numbers(1, 9000),
    );
    release(app, "c");
    await live.upTo(({ ended }) => ended);
    await live.closed;
  });
});

import assert from "node:assert/strict";
import { delay } from "../../../src/base/timer.ts";
import { listen } from "../../../src/daemon/http/server.ts";
import { eventStream } from "../../../src/daemon/http/sse.ts";
import { LiveOutput } from "../../../src/runs/output.ts";
import { Store } from "../../../src/store/store.ts";
import { openStream } from "../../kit/events.ts";
import { until } from "../../kit/wait.ts";
import { scratch } from "../../store/scratch.ts";
import { readToEnd, send } from "./wire.ts";

const MIB = 1024 * 1024;

/**
 * One task's stream, on the daemon's own server and store but in this process: only here can a test
 * publish thousands of events at once, and see whether a subscription is still held.
 */
function startStream() {
  const stack = new AsyncDisposableStack();
  const store = stack.use(new Store(stack.use(scratch()).path));
  const output = new LiveOutput();
  const subscriptions = [];
  const subscribe = (...args) => {
    subscriptions.push(new DisposableStack());
    subscriptions.at(-1).use(output.subscribe(...args));
    return subscriptions.at(-1);
  };
  const drained = new AbortController();
  const daemon = { engine: { store, live: { output: { subscribe } } }, drained: drained.signal };
  const interest = { taskId: 1, matches: () => true };
  const server = stack.use(listen("127.0.0.1:0", (r) => eventStream(daemon, r, interest)));
  const url = `http://${server.address}`;
  const sink = output.sink({ id: 1, task_id: 1, chat_id: null });
  const append = () =>
    store.events.append("task.step_advanced", { current_step: 0 }, { task_id: 1 });
  return {
    url,
    fetch: (path, init) => fetch(url + path, init),
    isSubscribed: () => subscriptions.some(({ disposed }) => !disposed),
    publish: (count) => store.transaction(() => Array.from({ length: count }, append)),
    print: (text) => sink.emit({ type: "command.output", text }, 0),
    drain: () => drained.abort(),
    [Symbol.asyncDispose]: () => (drained.abort(), stack.disposeAsync()),
  };
}

/** A client that reads nothing, after 64 MiB of output: far more than its socket holds. */
async function stalledClient(server) {
  const connection = await send(server, "GET /");
  await until("the subscription", server.isSubscribed);
  const line = "x".repeat(1024);
  for (let burst = 0; burst < 64; burst++) {
    for (let lines = 0; lines < 1024; lines++) server.print(line);
    await delay(1);
  }
  return connection;
}

const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

Deno.test("a long replay runs into live events with no gap, however many come at once", async () => {
  await using server = startStream();
  server.publish(5000);
  await using events = await openStream(server, "/", 0);
  for (let rounds = 0; rounds < 5; rounds++) {
    server.publish(100);
    await delay(0);
  }
  await events.sees(({ id }) => id === 5500);
  server.publish(1000);
  await delay(0);
  server.publish(1);
  await events.sees(({ id }) => id === 6501);
  assert.deepEqual(events.frames.map(({ id }) => id), upTo(6501));
});

Deno.test("a stalled client loses output rather than having it kept, but no event", async () => {
  await using server = startStream();
  const connection = await stalledClient(server);
  server.publish(256);
  server.drain();
  const text = await readToEnd(connection);
  assert.ok(text.length < 32 * MIB, `${text.length} bytes were kept`);
  assert.deepEqual([...text.matchAll(/^id: (\d+)$/gm)].map(([, id]) => Number(id)), upTo(256));
});

Deno.test("a client more than 256 events behind is dropped", async () => {
  await using server = startStream();
  const connection = await stalledClient(server);
  server.publish(257);
  assert.ok(!server.isSubscribed());
  assert.equal(/^id: /m.test(await readToEnd(connection)), false);
});

Deno.test("a client that hangs up, idle or stalled, leaves no subscription", async () => {
  await using server = startStream();
  const released = () => until("the subscription to end", () => !server.isSubscribed());
  {
    await using _idle = await openStream(server, "/");
    assert.ok(server.isSubscribed());
  }
  await released();
  (await stalledClient(server)).close();
  await released();
  await server.fetch("/", { method: "HEAD" });
  assert.ok(!server.isSubscribed());
});

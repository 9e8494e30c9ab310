import assert from "node:assert/strict";
import * as fc from "fast-check";
import { KNOWN_ACP } from "../../src/agents/adapters/acp/known.ts";
import { ADAPTERS } from "../../src/agents/registry.ts";
import { closingEvents, eventsOf } from "../../src/agents/stream/events.ts";
import { parseObject } from "../../src/agents/stream/json.ts";
import { normalize } from "../agents/kit/bench.ts";
import { CURSOR_STREAM } from "../agents/kit/cursor-stream.ts";
import { recordedText, RUNS } from "../agents/kit/replay.ts";
import { damaged, fuzz, position } from "./kit.ts";

const TURN = { prompt: "Go.", model: "", effort: "", cwd: "/work", env: {}, input: "supported" };
/** Stands for JSON that `JSON.stringify` cannot write. */
const UNWRITABLE = { '"<deep>"': "[".repeat(20_000) + "]".repeat(20_000), '"<huge>"': "1e999" };

const odd = fc.oneof(
  fc.constantFrom(undefined, null, true, 0, -1, 0.5, 1e308, "", "\ud800", [], [null], [[]], {}),
  fc.constantFrom("constructor", "__proto__", "toString", { toString: 1 }, [{ toString: 1 }]),
  fc.constantFrom("<deep>", "<huge>", "error", "result", "text", "completed"),
  fc.jsonValue({ maxDepth: 2 }),
);

function streamsOf(adapter) {
  const recorded = Object.keys(RUNS).filter((name) => name.startsWith(`${adapter}/`));
  if (recorded.length > 0) return recorded.map(recordedText);
  return [CURSOR_STREAM.map((message) => JSON.stringify(message)).join("\n")];
}

/** The stream with values replaced; each edit picks a line, then walks down into it. */
function retyped(stream, edits) {
  const messages = stream.split("\n").map(parseObject);
  for (const [steps, value] of edits) {
    let [holder, key] = [messages, steps[0] % messages.length];
    for (const step of steps.slice(1)) {
      const keys = typeof holder[key] === "object" ? Object.keys(holder[key] ?? {}) : [];
      if (keys.length > 0) [holder, key] = [holder[key], keys[step % keys.length]];
    }
    holder[key] = structuredClone(value);
  }
  return messages.map((message) => JSON.stringify(message)).join("\n")
    .replace(/"<(deep|huge)>"/g, (name) => UNWRITABLE[name]);
}

const isAmount = (value) => value === undefined || (Number.isFinite(value) && value >= 0);

function follow(adapter, stream) {
  const reader = adapter.reader(TURN);
  const channel = {
    send() {},
    close() {},
    interruptWith() {},
    remindWith() {},
    steerWith() {},
    heard() {},
    abandon() {},
    async ask() {},
  };
  // With its signal aborted, the ACP library, which is not ours to fuzz, is not started.
  const listen = adapter.converse?.(TURN, { ...channel, signal: AbortSignal.abort() });
  const events = stream.split("\n").flatMap((line) => {
    listen?.(parseObject(line));
    return eventsOf(reader, parseObject(line), line);
  });
  for (const event of [...events, ...closingEvents(reader)]) {
    assert.doesNotMatch(JSON.stringify(event), /(?<!\\)":null/);
  }
  const { result, spend, sessionId = "" } = reader.report();
  for (const text of [result?.text ?? "", result?.error ?? "", sessionId]) {
    assert.equal(typeof text, "string");
  }
  assert.ok(Object.values(spend).every(isAmount), Deno.inspect(spend));
  const resetsAt = reader.diagnose?.("", Date.UTC(2026, 0, 1))?.resetsAt;
  if (resetsAt !== undefined) new Date(resetsAt).toISOString();
}

for (const adapter of ADAPTERS.filter((each) => !KNOWN_ACP.includes(each))) {
  const streams = streamsOf(adapter.name);
  const edit = fc.tuple(fc.array(position, { minLength: 2, maxLength: 6, size: "max" }), odd);

  fuzz(`${adapter.name}: values of the wrong type leave a sound report`, 200, [
    position,
    fc.array(edit, { minLength: 1, maxLength: 12, size: "max" }),
  ], (pick, edits) => follow(adapter, retyped(streams[pick % streams.length], edits)));

  fuzz(`${adapter.name}: a damaged transcript still reads as records`, 40, [
    damaged(streams, [...'{}[]",:\\\n\r\0', "9999999999", "null"]),
  ], async (stream) => {
    follow(adapter, stream);
    for (const { type } of await normalize(adapter.name, stream)) assert.match(type, /^agent\./);
  });
}

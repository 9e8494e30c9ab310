import assert from "node:assert/strict";
import { lastTranscriptLines, readTranscript } from "../../src/process/transcript/reader.ts";
import { Transcript } from "../../src/process/transcript/transcript.ts";
import { scratch } from "./scratch.ts";

const line = (text, more) => ({ bytes: new TextEncoder().encode(text), events: [], ...more });

Deno.test("a transcript is private, and holds an agent's lines byte for byte", async () => {
  await using place = scratch();
  const transcript = Transcript.open(place.path, { maxBytes: 0 });
  transcript.agentLines([{ bytes: Uint8Array.of(0xff, 0, 13), events: [] }, line("")]);
  transcript.close();
  transcript.record("error", { error: "too late" });

  assert.deepEqual([...Deno.readFileSync(place.path)], [0xff, 0, 13, 10, 10]);
  assert.equal(Deno.statSync(place.path).mode & 0o777, 0o600);
  assert.equal(Deno.statSync(place.file("transcripts")).mode & 0o777, 0o700);
});

Deno.test("live records carry the offset just after their source line", async () => {
  await using place = scratch();
  const seen = [];
  const live = { wanted: true, emit: (record, offset) => seen.push([record.text, offset]) };
  const transcript = Transcript.open(place.path, { maxBytes: 0, live });
  const events = [{ type: "agent.output", text: "hi" }, { type: "agent.result" }];
  transcript.agentLines([line("é", { events })]);
  transcript.outputLines("run", "stdout", [{ text: "日\n本" }, { text: "b", partial: true }]);
  live.wanted = false;
  transcript.outputLines("run", "stdout", [{ text: "unwatched" }]);
  transcript.close();

  const ends = [...Deno.readFileSync(place.path)].flatMap((byte, at) => byte === 10 ? at + 1 : []);
  assert.deepEqual(seen, [["hi", ends[0]], ["日\n本", ends[1]], ["b", ends[2]]]);
});

Deno.test("our own records never land inside an agent's overlong line", async () => {
  await using place = scratch();
  const transcript = Transcript.open(place.path, { maxBytes: 0 });
  transcript.agentLines([line('{"type":', { partial: true })]);
  transcript.record("error", { error: "cut" });
  transcript.agentLines([line('"long"}'), line('{"type":"unended"}', { partial: true })]);
  transcript.record("step_finished", { state: "failed" });
  transcript.close();
  assert.deepEqual(place.records().map(({ type }) => type), [
    "long",
    "unended",
    "vincent.error",
    "vincent.step_finished",
  ]);
});

Deno.test("past the cap come the lines that fit, one notice, and nothing more", async () => {
  await using place = scratch();
  const transcript = Transcript.open(place.path, { maxBytes: 8 });
  transcript.agentLines([line("111")]);
  transcript.agentLines([line("222"), line("333")]);
  transcript.agentLines([line("4")]);
  transcript.close();

  const [first, second, notice, ...rest] = place.records();
  assert.deepEqual([first, second, rest], [111, 222, []]);
  assert.deepEqual([notice.type, notice.max_bytes], ["vincent.transcript_limit", 8]);
  assert.deepEqual([transcript.fault.reason, transcript.signal.aborted], [
    "transcript_limit",
    true,
  ]);
});

Deno.test("a transcript that cannot be opened is a fault, not an exception", async () => {
  await using place = scratch();
  Deno.writeTextFileSync(place.file("transcripts"), "");
  const { exit, fault } = await place.run("true");
  assert.deepEqual([exit.kind, fault.reason], ["ended", "transcript_io_error"]);
  assert.ok(fault.message.includes(place.path));
});

Deno.test(
  "a full disk is a fault that names the cause",
  { ignore: Deno.build.os !== "linux" },
  () => {
    const transcript = Transcript.open("/dev/full", { maxBytes: 0 });
    transcript.record("error", { error: "x" });
    transcript.close();
    assert.match(transcript.fault.message, /Cannot write.*No space left/);
    assert.ok(transcript.signal.aborted);
  },
);

Deno.test("reading gives whole lines from an offset or a tail", async () => {
  await using place = scratch();
  const path = place.file("t");
  const long = "x".repeat(200_000);
  const whole = `one\n${long}\nthree\n`;
  Deno.writeTextFileSync(path, `${whole}unfinished`);
  const read = async (from) => {
    const { body, nextOffset } = await readTranscript(path, from);
    assert.equal(nextOffset, whole.length);
    return await new Response(body).text();
  };

  assert.equal(await read({}), whole);
  assert.equal(await read({ offset: whole.length - 3 }), "ee\n");
  assert.equal(await read({ offset: 1e9 }), "");
  assert.equal(await read({ tail: 0 }), "");
  assert.equal(await read({ tail: "three\nunfinished".length }), "three\n");
  assert.equal(await read({ tail: "\nthree\nunfinished".length }), `${long}\nthree\n`);
  assert.equal(await read({ tail: 1e9 }), whole);
  await (await readTranscript(path, {})).body.cancel();
  assert.equal(await readTranscript(place.file("gone"), {}), undefined);
});

Deno.test("a tail leaves out a line that began more than 16 MiB before it", async () => {
  await using place = scratch();
  Deno.writeTextFileSync(place.file("t"), `${"x".repeat(17 * 2 ** 20)}\nlast\n`);
  const { body } = await readTranscript(place.file("t"), { tail: 100_000 });
  assert.ok(await new Response(body).text() === "last\n");
});

Deno.test("the last lines are whole, and within the window", async () => {
  await using place = scratch();
  const path = place.file("t");
  Deno.writeTextFileSync(path, "one\ntwo\nthree\nfo");
  assert.equal(await lastTranscriptLines(path, 2, 100), "two\nthree");
  assert.equal(await lastTranscriptLines(path, 9, 12), "two\nthree");
  assert.equal(await lastTranscriptLines(path, 9, 11), "three");
  assert.equal(await lastTranscriptLines(path, 9, 1), "");
  assert.equal(await lastTranscriptLines(place.file("gone"), 9, 100), "");
});

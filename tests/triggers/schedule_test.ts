import assert from "node:assert/strict";
import { latestOccurrence, occurrenceEvent } from "../../src/triggers/sources/schedule.ts";

const [MINUTE, HOUR] = [60_000, 3600_000];
const NEW_YORK = "America/New_York";
const short = (ms) => new Date(ms).toISOString().slice(5, 16);

/** The occurrences, in UTC, that a daemon finds by looking at the clock every `step`. */
function watch(source, zone, from, hours, step = 5 * MINUTE) {
  const found = [];
  let anchor = Date.parse(from);
  for (let now = anchor, end = now + hours * HOUR; now <= end; now += step) {
    const due = latestOccurrence(source, zone, anchor, now);
    if (due === undefined) continue;
    assert.ok(due <= now && due > now - step, `${short(due)} was found at ${short(now)}`);
    found.push(short(anchor = due));
  }
  return found;
}

Deno.test("a time that the clocks skip occurs once, as the gap ends", () => {
  const from = "2031-03-08T00:00Z";
  assert.deepEqual(watch({ cron: "30 2 * * *" }, NEW_YORK, from, 60), [
    "03-08T07:30",
    "03-09T07:00",
    "03-10T06:30",
  ]);
  assert.deepEqual(watch({ cron: "*/30 * * * *" }, NEW_YORK, "2031-03-09T06:00Z", 2), [
    "03-09T06:30",
    "03-09T07:00",
    "03-09T07:30",
    "03-09T08:00",
  ]);
  const halfHourGap = watch({ cron: "15 2 * * *" }, "Australia/Lord_Howe", "2031-10-04T12:00Z", 6);
  assert.deepEqual(halfHourGap, ["10-04T15:30"]);
});

Deno.test("a time that the clocks repeat occurs on its first pass only", () => {
  assert.deepEqual(watch({ cron: "30 1 * * *" }, NEW_YORK, "2031-11-01T00:00Z", 60), [
    "11-01T05:30",
    "11-02T05:30",
    "11-03T06:30",
  ]);
  assert.deepEqual(watch({ cron: "*/30 * * * *" }, NEW_YORK, "2031-11-02T04:45Z", 2.5), [
    "11-02T05:00",
    "11-02T05:30",
    "11-02T07:00",
  ]);
  const [asleep, awake] = ["2031-11-02T05:00Z", "2031-11-02T06:10Z"].map(Date.parse);
  const missed = latestOccurrence({ cron: "30 1 * * *" }, NEW_YORK, asleep, awake);
  assert.equal(short(missed), "11-02T05:30");
});

Deno.test("a week asleep yields the latest occurrence alone", () => {
  const [anchor, now] = ["2031-03-04T11:00Z", "2031-03-11T12:34Z"].map(Date.parse);
  const cases = [[{ cron: "0 6 * * *" }, "03-11T10:00"], [{ every: 5 * HOUR }, "03-11T08:00"]];
  for (const [source, expected] of cases) {
    const due = latestOccurrence(source, NEW_YORK, anchor, now);
    assert.equal(short(due), expected);
    assert.equal(latestOccurrence(source, NEW_YORK, due, now), undefined);
    assert.equal(latestOccurrence(source, NEW_YORK, now, anchor), undefined, "a clock set back");
  }
});

Deno.test("day fields combine as either, unless one begins with a star", () => {
  const days = (cron) =>
    watch({ cron }, "UTC", "2031-03-01T00:00Z", 14 * 24, 24 * HOUR).map((at) => +at.slice(3, 5));
  assert.deepEqual(days("0 0 13 * 7"), [2, 9, 13]);
  assert.deepEqual(days("0 0 * * 0"), [2, 9]);
  assert.deepEqual(days("0 0 */2 * 2"), [11]);
  assert.deepEqual(days("0 0 1-7 * */3"), [2, 5]);
  assert.deepEqual(days("0 0 1-31/7 * 2"), [4, 8, 11, 15]);
  assert.deepEqual(days("0 0 3,10-14/2 * *"), [3, 10, 12, 14]);
  assert.deepEqual(days("0 0 * 4 *"), []);
});

Deno.test("a number with a step runs to the end of its field", () => {
  const times = (cron) => watch({ cron }, "UTC", "2031-03-01T00:00Z", 1).map((at) => at.slice(6));
  assert.deepEqual(times("0/15 * * * *"), ["00:15", "00:30", "00:45", "01:00"]);
  assert.deepEqual(times("10/20 * * * *"), ["00:10", "00:30", "00:50"]);
});

Deno.test("an occurrence's id is in UTC, and the rest in the schedule's zone", () => {
  const id = "2031-03-05T02:30:00.000000000Z";
  assert.deepEqual(occurrenceEvent(Date.parse(id), NEW_YORK), {
    id,
    data: { id, scheduled_at: id, weekday: "Tuesday", hour: 21, minute: 30, date: "2031-03-04" },
  });
});

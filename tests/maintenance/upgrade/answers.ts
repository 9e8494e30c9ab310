// Compares today's answers with a release's.
import assert from "node:assert/strict";
import { until } from "../../kit/wait.ts";
import { OLD_ROOT } from "./fixture.ts";

/** Statistics are cut into periods by how long ago they begin. Their totals are compared. */
const BY_TODAYS_DATE = ["unit", "periods", "series"];

/**
 * Fails unless every old answer is still given, but for `expected`: for each subject, such as
 * "task Running", the fields that differ, each with its new value or a test of it. Each must differ.
 */
export async function assertSameAnswers(app, expected) {
  const unexpected = new Set();
  const met = new Set();
  for (const [route, old] of Object.entries(app.answers)) {
    const text = JSON.stringify(await answerTo(app, route, old)).replaceAll(app.root, OLD_ROOT);
    for (const { at, was, is } of differences(old, JSON.parse(text), [route])) {
      const [subject, field] = describe(app, at);
      const wanted = expected[subject] ?? {};
      if (field in wanted && matches(wanted[field], is, was)) met.add(`${subject}: ${field}`);
      else unexpected.add(`${subject}: ${field} was ${brief(was)}, is ${brief(is)}`);
    }
  }
  assert.ok(unexpected.size === 0, `Answers have changed:\n${[...unexpected].join("\n")}`);
  const listed = Object.entries(expected)
    .flatMap(([subject, fields]) => Object.keys(fields).map((field) => `${subject}: ${field}`));
  assert.deepEqual(listed.filter((name) => !met.has(name)), [], "listed, but no different");
}

const brief = (value) => JSON.stringify(value)?.slice(0, 160);
const matches = (wanted, is, was) => typeof wanted === "function" ? wanted(is, was) : wanted === is;

async function answerTo(app, route, old) {
  if (route.endsWith("/events")) return await firstEvents(app, route, old.length);
  const { status, body } = await app.api("GET", `/v1${route}`);
  return status === 200 ? body : { status, code: body.error.code };
}

async function firstEvents(app, route, count) {
  await using stream = await app.events(`/v1${route}`, 0);
  const stored = () => stream.frames.filter(({ id }) => id).map(({ data }) => data);
  await until(`${count} events from ${route}`, () => stored().length >= count);
  return stored().slice(0, count);
}

/** A new field is no difference, nor is a new action. A new entry in any other list is one. */
function* differences(was, is, at) {
  if (at.at(-1) === "lines") {
    if (was.join("\n") !== is?.join("\n")) yield { at, was, is };
  } else if (at.at(-1) === "available_actions") {
    if (!was.every((action) => is?.includes(action))) yield { at, was, is };
  } else if (Array.isArray(was) && Array.isArray(is)) yield* listDifferences(was, is, at);
  else if (was && is && typeof was === "object" && typeof is === "object") {
    for (const key of Object.keys(was)) {
      if (at[0].startsWith("/stats") && BY_TODAYS_DATE.includes(key)) continue;
      yield* differences(was[key], is[key], [...at, key]);
    }
  } else if (was !== is) yield { at, was, is };
}

function* listDifferences(was, is, at) {
  const key = (entry) => entry?.id ?? entry?.name;
  const isNew = (entry) => key(entry) !== undefined && !was.some((old) => key(old) === key(entry));
  const added = is.filter(isNew);
  if (added.length > 0) yield { at: [...at, "added"], is: added.map(summary).join(", ") };
  const kept = is.filter((entry) => !isNew(entry));
  for (let index = 0; index < Math.max(was.length, kept.length); index++) {
    yield* differences(was[index], kept[index], [...at, { index, entry: was[index] }]);
  }
}

const summary = (entry) =>
  [entry.step_id ?? entry.prompt ?? entry.title ?? entry.name, entry.state ?? entry.reason]
    .join(" ").trim();

/** Names a place in an answer, alike for every route that shows it: `["task Done", "state"]`. */
function describe(app, [route, ...keys]) {
  const [, kind, id, rest] = /^\/(\w+)(?:\/(\d+))?\/?(.*)/.exec(route);
  if (!["tasks", "chats", "subagents"].includes(kind)) return [kind, fieldName(keys)];
  if (["chat", "chats"].includes(keys[0])) keys.shift();
  const owner = id ?? keys.shift().entry?.id;
  const [noun, all] = kind === "tasks" ? ["task", app.oldTasks] : ["chat", app.oldChats];
  const title = all.find(({ id }) => id === Number(owner))?.title ?? route;
  const part = id && rest ? [rest.replace(/\/\d+\//, " ").replace(/\?.*/, "")] : [];
  return [`${noun} ${title}`, fieldName([...part, ...keys])];
}

function fieldName(keys) {
  return keys.map((key) => {
    if (typeof key === "string") return key;
    return key.entry?.step_id ?? key.entry?.seq ?? key.entry?.name ?? key.index;
  }).join(".");
}

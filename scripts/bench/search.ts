import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { multiplyTask } from "./fill.ts";
import { type Bench, race, type Result, timed } from "./result.ts";
import { command, type Rig, times } from "./rig.ts";

const TASKS = 100_000;
const MOST_MS = 100;
const ROUNDS = 15;
const VOCABULARY = 30_000;

/** The commonest first. All other words are made of the syllables. */
const COMMON = "the to and a of in is it for test tests that file with now fix testing error"
  .split(" ");
const SYLLABLES = "con re in te st ing er at or com pro de ma li ta ver ex se lo un".split(" ");

const wordAt = (rank: number) =>
  COMMON[rank] ?? [...rank.toString(20)].map((digit) => SYLLABLES[parseInt(digit, 20)]).join("");

const QUERIES: Record<string, { q: string; project_id?: number }> = {
  "a rare word": { q: wordAt(VOCABULARY - 1) },
  "the commonest word": { q: "the" },
  "a prefix of 2 letters": { q: "co" },
  "a prefix of 4 letters": { q: "test" },
  "five common words": { q: "fix the tests that error" },
  "common words, and one in no text": { q: "the tests with zebra" },
  "common words in a rare order": { q: "the.to.and.a" },
  "a common word, in a small project": { q: "the", project_id: 2 },
  "Chinese": { q: "登录" },
};

/** Each task has a title of 6 words, a description of 40 and a result of 80. */
export const search: Bench = async (rig) => {
  await rig.start({ short: [command("true")] });
  await rig.finish(1, () => rig.addTask("short"));
  await rig.client.call("task_archive", { id: 1 });
  await rig.vincent("daemon", "stop");
  multiplyTask(rig, 1, TASKS);
  writeTexts(rig);
  await rig.vincent("daemon", "start");
  rig.client.forgetDaemon();
  const indexing = await timed(() => rig.client.call("search", { query: { q: "first" } }));
  const detail = `${Math.round(processorMs(rig) / 1000)} s of processor time`;
  const results: Result[] = [];
  for (const [name, query] of Object.entries(QUERIES)) {
    const find = () => rig.client.call("search", { query });
    const { hits } = await find();
    if (hits.length === 0 && !name.includes("no text")) throw new Error(`nothing has ${name}`);
    const before = processorMs(rig);
    const [value] = await race(ROUNDS, find);
    const used = Math.round((processorMs(rig) - before) / ROUNDS);
    const detail = `${hits.length} hits, ${used} ms of processor time`;
    results.push({ name, value, unit: "ms", most: MOST_MS, detail });
  }
  const upgrade = { name: "indexing them, after an upgrade", value: indexing / 1000, detail };
  return [...results, { ...upgrade, unit: "s", most: 60 }];
};

/** The daemon's so far, which a busy machine changes less than it does the clock. */
function processorMs(rig: Rig): number {
  const [user, system] = rig.proc("stat").split(") ")[1]!.split(" ").slice(11, 13);
  return (Number(user) + Number(system)) * 10;
}

/** Words fall by Zipf's law, as in real text. The oldest ten tasks get a project of their own. */
function writeTexts(rig: Rig): void {
  using db = new DatabaseSync(join(rig.data, "vincent.db"));
  const words = times(VOCABULARY, wordAt);
  let seed = 1;
  const random = () => (seed = seed * 48_271 % 2_147_483_647) / 2_147_483_647;
  const pick = () => words[Math.floor((VOCABULARY + 1) ** random()) - 1];
  db.function("prose", (count) => times(Number(count), pick).join(" "));
  db.exec(`
    BEGIN;
    INSERT INTO projects (id, name, path, default_branch, created_at, updated_at)
      VALUES (2, 'small', '/nowhere', 'main', 0, 0);
    UPDATE tasks SET title = prose(6), description = prose(40) || iif(id % 10, '', ' 修复登录问题'),
      project_id = iif(id <= 10, 2, 1);
    UPDATE runs SET step_type = 'agent', result = prose(80) || iif(id % 2, '', ' — done');
    COMMIT`);
}

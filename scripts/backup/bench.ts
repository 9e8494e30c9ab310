// deno run -A scripts/backup/bench.ts
// The time, memory and API delay of backing up and restoring 1 GB.
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { MIB } from "../../src/base/text.ts";
import { delay } from "../../src/base/timer.ts";
import { connect } from "../../src/client/discovery.ts";
import { buildExecutable } from "../build/executable.ts";
import { main, run, workDir } from "../command.ts";
import { Installation } from "../installation.ts";

const MOST_MEGABYTES = 200;
const DATABASE_MIB = 100;

interface Measure {
  seconds: number;
  megabytes: number;
}

await main(async () => {
  if (Deno.build.os !== "linux") throw new Error("This benchmark needs Linux, with GNU time.");
  using work = workDir();
  const program = join(work.path, "vincent");
  await buildExecutable({ output: program });
  await using app = new Installation(program, join(work.path, "original"));
  await using copy = new Installation(program, join(work.path, "copy"));
  await copy.vincent("version");
  await app.start({ plain: [{ id: "hello", type: "command", run: "echo hello" }] });
  const id = await app.runTask("plain");
  await app.vincent("task", "archive", id);
  await app.vincent("daemon", "stop");
  fillTranscripts(join(app.data, "transcripts", id));
  fillDatabase(join(app.data, "vincent.db"));

  const archive = join(work.path, "backup.tar.gz");
  report("backup, daemon down", await measure(app, ["daemon", "backup", `${archive}.down`]));
  await inDaemon("backup, daemon up", app, ["daemon", "backup", archive]);
  report("restore", await measure(copy, ["daemon", "restore", archive]));
  await run(["diff", "-r", join(app.data, "transcripts"), join(copy.data, "transcripts")]);
  await copy.vincent("daemon", "start");
  await copy.vincent("task", "delete", id);
  await copy.vincent("daemon", "stop");
  await inDaemon("task import", copy, ["task", "import", archive, id]);
  console.log(`The archive is ${Math.round(Deno.statSync(archive).size / MIB)} MB.`);
});

/** 1 GiB in all. */
function fillTranscripts(directory: string): void {
  const line = () => {
    const text = crypto.getRandomValues(new Uint8Array(16)).toHex();
    const record = { type: "vincent.output", ts: new Date(), phase: "run", stream: "stdout", text };
    return `${JSON.stringify(record)}\n`;
  };
  const fill = (name: string, size: number, text: string) => {
    const block = new TextEncoder().encode(text);
    for (let left = size; left > 0; left -= block.length) {
      Deno.writeFileSync(join(directory, name), block.subarray(0, left), { append: true });
    }
  };
  const varied = Array.from({ length: 2048 }, line).join("");
  for (let index = 0; index < 2048; index++) fill(`1-${index}.jsonl`, MIB / 4, varied);
  fill("large.jsonl", 256 * MIB, varied);
  // What compresses best takes the most memory to restore.
  fill("runaway.jsonl", 256 * MIB, line().repeat(2048));
}

function fillDatabase(path: string): void {
  using db = new DatabaseSync(path);
  db.exec(`
    WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT ${DATABASE_MIB * 1024})
    INSERT INTO events (ts, type, payload)
    SELECT 0, 'project.updated', json_object('name', hex(randomblob(32)) || hex(zeroblob(450))) FROM n`);
}

async function measure({ program, options, root }: Installation, args: string[]): Promise<Measure> {
  const figures = join(root, "time.txt");
  await run(["time", "-o", figures, "-f", "%e %M", program, ...args], options);
  const [seconds, kilobytes] = Deno.readTextFileSync(figures).split(" ").map(Number);
  return { seconds: seconds!, megabytes: kilobytes! / 1024 };
}

/** Runs a command whose work a fresh daemon does, listing the tasks all the while. */
async function inDaemon(name: string, app: Installation, args: string[]): Promise<void> {
  const { pid } = JSON.parse(await app.vincent("daemon", "start", "--json"));
  const peak = () =>
    Number(/VmHWM:\s*(\d+)/.exec(Deno.readTextFileSync(`/proc/${pid}/status`))![1]);
  const client = connect(app, "none");
  await client.call("task_list");
  const idle = Math.round(peak() / 1024);
  let finished = false;
  const command = measure(app, args).finally(() => finished = true);
  const waits: number[] = [];
  for (; !finished; await delay(20)) {
    const began = performance.now();
    await client.call("task_list");
    waits.push(performance.now() - began);
  }
  const { seconds } = await command;
  waits.sort((a, b) => a - b);
  const [median, worst] = [waits[waits.length >> 1]!, waits.at(-1)!].map(Math.round);
  const api = `idle ${idle} MB; API median ${median} ms, worst ${worst} ms of ${waits.length}`;
  report(name, { seconds, megabytes: peak() / 1024 }, api);
  await app.vincent("daemon", "stop");
}

function report(name: string, { seconds, megabytes }: Measure, note = ""): void {
  const isOver = megabytes > MOST_MEGABYTES;
  if (isOver) Deno.exitCode = 1;
  const memory = `${Math.round(megabytes)} MB${isOver ? " (too much)" : ""}`;
  console.log(`${name.padEnd(20)} ${seconds.toFixed(1).padStart(5)} s  ${memory}  ${note}`);
}

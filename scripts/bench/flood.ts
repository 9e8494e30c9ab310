import { type Bench, median, quantile, ratio, timed } from "./result.ts";
import { command } from "./rig.ts";

const [LINE, LINES] = ["x".repeat(79), 1_250_000];
const PRINT = `yes ${LINE} | head -c ${LINES * 80}`;

const FLOOR = `
const child = new Deno.Command("sh", { args: ["-c", "${PRINT}"], stdout: "piped" }).spawn();
const file = Deno.createSync("floor.jsonl");
const [decoder, encoder] = [new TextDecoder(), new TextEncoder()];
let open = "";
for await (const chunk of child.stdout) {
  const lines = (open + decoder.decode(chunk, { stream: true })).split("\\n");
  open = lines.pop();
  const ts = new Date().toISOString();
  const record = (text) => ({ type: "vincent.output", ts, phase: "run", stream: "stdout", text });
  file.writeSync(encoder.encode(lines.map((text) => JSON.stringify(record(text)) + "\\n").join("")));
}`;

export const flood: Bench = async (rig) => {
  await rig.start({ flood: [command(PRINT)] });
  // So that the mask has a secret to look for.
  rig.write("repo/.env", `API_KEY=${crypto.randomUUID()}\n`);
  rig.write("floor.js", FLOOR);
  const [ours, floors, idle, busy]: [number[], number[], number[], number[]] = [[], [], [], []];
  let peak = 0;
  for (let round = 0; round < 5; round++) {
    const { id } = await rig.addTask("flood", { paused: true });
    idle.push(...await rig.latencies((count) => count === 100));
    const stalled = await rig.client.send("task_events", { id });
    const run = timed(() => rig.finish(1, () => rig.client.call("task_resume", { id })));
    busy.push(...await rig.latenciesDuring(run));
    ours.push(await run);
    peak = Math.max(peak, rig.megabytes("VmHWM"));
    await stalled.body?.cancel();
    floors.push(await timed(() => rig.deno("floor.js")));
    const kept = Number(await rig.shell(`grep -c ${LINE} transcripts/${id}/*`, rig.data));
    if (kept < LINES) throw new Error(`the transcript holds ${kept} of ${LINES} lines`);
  }
  return [
    ratio("100 MB of output", median(ours), median(floors), 2),
    { name: "peak memory meanwhile", value: peak, unit: "MB", most: 150 },
    ratio("API p99 meanwhile, to idle median", quantile(busy, 0.99), median(idle), 25),
  ];
};

import { join } from "node:path";
import { delay } from "../../src/base/timer.ts";
import { ROOT } from "../deno.ts";
import { type Bench, race, ratio } from "./result.ts";
import { command, type Rig } from "./rig.ts";

const [SETTLE_SECONDS, IDLE_SECONDS] = [45, 60];

async function startWithTasks(rig: Rig): Promise<void> {
  await rig.start({ short: [command("true")] });
  for (let count = 0; count < 10; count++) await rig.finish(1, () => rig.addTask("short"));
}

export const commands: Bench = async (rig) => {
  await startWithTasks(rig);
  rig.write("empty.js", "");
  const [floor, list, validate] = await race(
    30,
    () => rig.deno("empty.js"),
    () => rig.vincent("task", "ls"),
    () => rig.vincent("workflow", "validate", join(ROOT, "examples/fix-and-test.yaml")),
  );
  return [ratio("task ls", list, floor, 4), ratio("workflow validate", validate, floor, 5)];
};

export const idle: Bench = async (rig) => {
  await startWithTasks(rig);
  // Read at once, since some kernels take unused pages of the executable back and others do not.
  const mapped = rig.megabytes("RssFile");
  await delay(SETTLE_SECONDS * 1000);
  const before = rig.cpuSeconds();
  await delay(IDLE_SECONDS * 1000);
  const share = (rig.cpuSeconds() - before) / IDLE_SECONDS * 100;
  const memory = rig.megabytes("RssAnon") + mapped;
  const detail = `${Math.round(mapped)} MB of it mapped from files`;
  return [
    { name: "memory of an idle daemon", value: memory, unit: "MB", most: 90, detail },
    { name: "its share of a core", value: share, unit: "%", most: 0.1 },
  ];
};

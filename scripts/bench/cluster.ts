// deno task bench:cluster [TASKS [STEPS]]: what a task and a step cost in a pod, beside bare kubectl.
import { dirname, join } from "node:path";
import { delay } from "../../src/base/timer.ts";
import { EXECUTABLE } from "../build/executable.ts";
import { main, workDir } from "../command.ts";
import { describe, isMet, race, ratio, type Result, timed } from "./result.ts";
import { command, Rig, times } from "./rig.ts";

const IMAGE = "localhost/pod:test";

const [COUNT = 50, STEPS = 30] = Deno.args.map(Number);
const KUBECTL = "kubectl --context=admin";

/** Like ours, it leaves at once when deleted. */
const runPod = (name: string) =>
  `${KUBECTL} run ${name} --image=${IMAGE} --restart=Never -- sh -c 'trap exit TERM; sleep 3600 & wait'
   ${KUBECTL} wait pod/${name} --for=condition=Ready --timeout=300s`;

/** Of the daemon and its children. Pages that they share count once. */
function megabytes(rig: Rig): number {
  const pss = (rollup: string) => Number(/^Pss:\s*(\d+)/m.exec(rollup)![1]) / 1024;
  const pid = rig.proc("stat").split(" ")[0];
  const children = [...Deno.readDirSync(`/proc/${pid}/task`)]
    .flatMap(({ name }) => rig.proc(`task/${name}/children`).split(" ").filter(Boolean));
  const sizes = children.map((child) => pss(Deno.readTextFileSync(`/proc/${child}/smaps_rollup`)));
  return sizes.reduce((sum, size) => sum + size, pss(rig.proc("smaps_rollup")));
}

async function measure(rig: Rig): Promise<Result[]> {
  const clear = () => rig.shell(`${KUBECTL} delete pods --all --now`);
  const addAll = (workflow: string) => async () => {
    for (let index = 0; index < COUNT; index++) await rig.addTask(workflow);
  };
  const cpuOf = async (work: () => Promise<unknown>) => {
    const before = rig.cpuSeconds({ withChildren: true });
    return {
      ms: await timed(work),
      cpuMs: (rig.cpuSeconds({ withChildren: true }) - before) * 1000,
    };
  };

  await rig.shell(runPod("bare"));
  const spent = { long: 0, short: 0 };
  const one = (name: keyof typeof spent) => async () => {
    spent[name] = (await cpuOf(() => rig.finish(1, () => rig.addTask(name)))).cpuMs;
  };
  const execs = times(STEPS, () => `${KUBECTL} exec bare -- true`).join("\n");
  const [long, short, bare] = await race(3, one("long"), one("short"), () => rig.shell(execs));
  await clear();

  const starts = times(
    COUNT,
    (n) => `(${runPod(`p${n}`)}\n${KUBECTL} exec p${n} -- true) & pids="$pids $!"`,
  );
  const floor = await timed(() =>
    rig.shell(`${starts.join("\n")}\nfor p in $pids; do wait $p; done`)
  );
  await clear();
  const tasks = await cpuOf(() => rig.finish(COUNT, addAll("short")));
  await clear();

  const atRest = megabytes(rig);
  await addAll("held")();
  const isHeld = async () =>
    (await rig.client.call("task_list", { query: { state: "running" } }))
      .filter(({ status_message }) => status_message === "held").length === COUNT;
  for (const due = Date.now() + 300_000; !await isHeld(); await delay(1000)) {
    if (Date.now() > due) throw new Error("the tasks did not all start");
  }
  const each = (megabytes(rig) - atRest) / COUNT;
  const withCpu = (result: Result, ms: number) => ({
    ...result,
    detail: `${result.detail}; ${Math.round(ms)} ms of this machine's CPU`,
  });
  return [
    withCpu(
      ratio(`a task, of ${COUNT} at once`, tasks.ms / COUNT, floor / COUNT, 2),
      tasks.cpuMs / COUNT,
    ),
    withCpu(
      ratio("a step", (long - short) / STEPS, bare / STEPS, 4),
      (spent.long - spent.short) / STEPS,
    ),
    { name: "memory for each running task", value: each, unit: "MB", most: 30 },
  ];
}

await main(async () => {
  const [kubectl, KUBECONFIG] = ["TEST_KUBECTL", "TEST_KUBECONFIG"].map((n) => Deno.env.get(n));
  if (!kubectl || !KUBECONFIG) throw new Error("This is run by: deno task bench:cluster");
  console.log(`load before: ${Deno.loadavg()[0]!.toFixed(1)}`);
  using work = workDir();
  await using rig = new Rig(EXECUTABLE, join(work.path, "cluster"));
  Object.assign(rig.options.env!, {
    KUBECONFIG,
    PATH: `${dirname(kubectl)}:${rig.options.env!.PATH}`,
  });
  await rig.start({
    short: [command("true")],
    long: times(STEPS + 1, (index) => command("true", `step-${index}`)),
    held: [command("vincent status held; sleep 600")],
  }, {
    container: { runtime: "kubernetes", image: IMAGE },
    kubernetes: { context: "admin", max_parallel: COUNT },
  });
  const results = await measure(rig);
  for (const result of results) console.log(describe(result));
  Deno.exitCode = results.every(isMet) ? 0 : 1;
});

import { type Bench, median, ratio, timed } from "./result.ts";
import { command, type Rig, times } from "./rig.ts";

const ROUNDS = 3;

const repeat = (count: number, body: string) =>
  `i=0; while [ $i -lt ${count} ]; do ${body}; i=$((i + 1)); done`;

/**
 * The medians of a time and its floor, each round in a new daemon and repository. One that is used
 * again flatters: its code is compiled by then, and git's floor slows as worktrees pile up.
 */
async function coldRounds(rig: Rig, round: (rig: Rig) => Promise<[number, number]>) {
  const pairs = [];
  for (let index = 0; index < ROUNDS; index++) {
    await using fresh = rig.another(`round-${index}`);
    pairs.push(await round(fresh));
  }
  return [median(pairs.map(([ours]) => ours)), median(pairs.map(([, floor]) => floor))] as const;
}

const timeTask = (rig: Rig, workflow: string) =>
  timed(() => rig.finish(1, () => rig.addTask(workflow)));

const timeShells = (rig: Rig, count: number) => timed(() => rig.shell(repeat(count, "sh -c true")));

export const steps: Bench = async (rig) => {
  const count = 200;
  const [ours, floor] = await coldRounds(rig, async (rig) => {
    await rig.start({ long: times(count, (index) => command("true", `step-${index}`)) });
    return [await timeTask(rig, "long"), await timeShells(rig, count)];
  });
  return [ratio(`a step, of ${count} in one task`, ours / count, floor / count, 5)];
};

/** Speaks as Claude Code does, and changes a file, so that every checkpoint has something to save. */
const AGENT = `#!/bin/sh
case $1 in --version) echo "2.1.358 (Claude Code)"; exit ;; --help) exit ;; esac
read -r prompt
echo "$VINCENT_STEP_ID" >> notes.txt
echo '{"type":"result","subtype":"success","is_error":false,"result":"Done."}'
`;

export const agent: Bench = async (rig) => {
  const [count, shells] = [30, 200];
  const [ours, floor] = await coldRounds(rig, async (rig) => {
    rig.writeAgent(AGENT);
    const step = (index: number) => ({ id: `step-${index}`, type: "agent", prompt: "Work" });
    await rig.start({ long: times(count, step) });
    const took = await timeTask(rig, "long");
    const [first] = await rig.client.call("task_steps", { id: 1 });
    if (!first?.sandbox || first.sandbox === "off") throw new Error("This needs bubblewrap.");
    return [took, await timeShells(rig, shells)];
  });
  return [ratio(`an agent's step, of ${count}`, ours / count, floor / shells, 100)];
};

export const tasks: Bench = async (rig) => {
  const count = 100;
  let failed = 0;
  const [ours, floor] = await coldRounds(rig, async (rig) => {
    await rig.start({ short: [command("true")] }, { max_parallel_tasks: 8 });
    await rig.shell("git clone -q repo floor", rig.root);
    const addAll = async () => {
      for (let index = 0; index < count; index++) await rig.addTask("short");
    };
    const bare = repeat(count, "git worktree add -q -b b$i ../trees/$i; sh -c true");
    return [
      await timed(async () => failed += await rig.settle(count, addAll)),
      await timed(() => rig.shell(bare, `${rig.root}/floor`)),
    ];
  });
  return [
    ratio(`a task, of ${count} with 8 at once`, ours / count, floor / count, 1.2),
    { name: "tasks that failed", value: failed, unit: "", most: 0 },
  ];
};

/** What each grows by, as a workflow of `count` of them. */
const GROWING = {
  pass: {
    usual: 300,
    steps: (count: number) => [{ id: "all", type: "loop", count, steps: [command("true")] }],
  },
  step: { usual: 50, steps: (count: number) => times(count, (n) => command("true", `step-${n}`)) },
  run: {
    usual: 50,
    steps: (count: number) => [{
      ...command(`test $VINCENT_STEP_ATTEMPT = ${count}`),
      max_retries: count - 1,
    }],
  },
  lane: {
    usual: 6,
    steps: (count: number) => [{
      id: "all",
      type: "fan_out",
      lanes: times(count, (n) => ({ id: `lane-${n}`, steps: [command(`echo > file-${n}`)] })),
    }],
  },
};

/** The daemon's own CPU for each one, at ten times the usual number. */
export const growth: Bench = async (rig) => {
  const results = [];
  for (const [name, { usual, steps }] of Object.entries(GROWING)) {
    await using fresh = rig.another(name);
    const workflows = { few: steps(usual), many: steps(usual * 10) };
    await fresh.start(workflows, { loop: { max_iterations: usual * 10 } });
    const cpuMs = async (workflow: keyof typeof workflows) => {
      const before = fresh.cpuSeconds();
      const lanes = workflows[workflow].flatMap((step) => "lanes" in step ? step.lanes : []);
      await fresh.finish(1 + lanes.length, () => fresh.addTask(workflow));
      return (fresh.cpuSeconds() - before) * 1000;
    };
    // Once unmeasured, or compiling the code would fall on the few.
    await cpuMs("few");
    const [few, many] = [await cpuMs("few"), await cpuMs("many")];
    const title = `a ${name}, of ${usual * 10} against ${usual}`;
    results.push(ratio(title, many / usual / 10, few / usual, 1.5));
  }
  return results;
};

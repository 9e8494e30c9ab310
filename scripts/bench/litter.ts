import { run } from "../command.ts";
import { type Bench, quantile, type Result } from "./result.ts";
import { command, type Rig } from "./rig.ts";

const LINE = "a log line 0123456789 0123456789 0123456789 0123456789";

const LITTER = {
  "a 500 MB log": `yes '${LINE}' | head -c 500000000 > debug.log`,
  "40,000 files": `for d in $(seq 200); do mkdir -p out/$d
    for f in $(seq 200); do printf '${LINE} %s\\n' $d $f $d$f > out/$d/$f.txt; done
  done`,
};

const LOOKS = [
  ["task", "show", "1"],
  ["task", "diff", "1", "--stat"],
  ["task", "diff", "1", "--by", "lane", "--stat"],
  ["task", "diff", "1"],
  ["task", "diff", "1", "--json"],
];

/** Its peak memory in MB, by GNU time. What it prints is thrown away. */
async function peakOf(rig: Rig, args: string[]): Promise<number> {
  const script = '/usr/bin/time -o "$HOME/peak" -f %M "$@" > /dev/null; cat "$HOME/peak"';
  const argv: [string, ...string[]] = ["sh", "-ec", script, "sh", rig.program, ...args];
  return Number(await run(argv, { ...rig.options, cwd: rig.repo })) / 1024;
}

/** A task that leaves far too much in its worktree, and every way of looking at that. */
export const litter: Bench = async (rig) => {
  const results: Result[] = [];
  for (const [index, [what, script]] of Object.entries(LITTER).entries()) {
    await using fresh = rig.another(String(index));
    await fresh.start({ litter: [command(script)] });
    const peaks: number[] = [];
    const waits = await fresh.latenciesDuring((async () => {
      for (const args of [["do", "Litter", "--workflow", "litter"], ...LOOKS]) {
        peaks.push(await peakOf(fresh, args));
      }
    })());
    const detail = peaks.map(Math.round).join(", ");
    results.push(
      {
        name: `${what}: the daemon's peak`,
        value: fresh.megabytes("VmHWM"),
        unit: "MB",
        most: 200,
      },
      { name: "the commands' peak", value: Math.max(...peaks), unit: "MB", most: 200, detail },
      { name: "the slowest answer meanwhile", value: quantile(waits, 1), unit: "ms", most: 1000 },
    );
  }
  return results;
};

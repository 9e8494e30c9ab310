// deno task bench [NAME...]: drives dist/vincent from outside, and measures each floor beside it.
import { join } from "node:path";
import { commands, idle } from "./bench/at-rest.ts";
import { flood } from "./bench/flood.ts";
import { large } from "./bench/large.ts";
import { litter } from "./bench/litter.ts";
import { done, history, listing, queue } from "./bench/scale.ts";
import { type Bench, describe, isMet } from "./bench/result.ts";
import { Rig } from "./bench/rig.ts";
import { search } from "./bench/search.ts";
import { agents, replay } from "./bench/streams.ts";
import { agent, growth, steps, tasks } from "./bench/throughput.ts";
import { buildExecutable, EXECUTABLE } from "./build/executable.ts";
import { main, workDir } from "./command.ts";

const BENCHES: Record<string, Bench> = {
  steps,
  agent,
  tasks,
  large,
  growth,
  litter,
  flood,
  queue,
  history,
  done,
  listing,
  search,
  agents,
  replay,
  commands,
  idle,
};

await main(async () => {
  if (Deno.build.os !== "linux") throw new Error("This benchmark reads /proc, so it needs Linux.");
  const names = Deno.args.length > 0 ? Deno.args : Object.keys(BENCHES);
  const unknown = names.find((name) => !Object.hasOwn(BENCHES, name));
  if (unknown) throw new Error(`no benchmark "${unknown}"; try ${Object.keys(BENCHES).join(", ")}`);
  await buildExecutable();
  using work = workDir();
  const program = join(work.path, "vincent");
  Deno.copyFileSync(EXECUTABLE, program);
  let misses = 0;
  for (const name of names) {
    await using rig = new Rig(program, join(work.path, name));
    for (const result of await BENCHES[name]!(rig)) {
      console.log(`${name.padEnd(9)}${describe(result)}`);
      if (!isMet(result)) misses++;
    }
  }
  console.log(`${misses} missed.`);
  Deno.exitCode = misses === 0 ? 0 : 1;
});

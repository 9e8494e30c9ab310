// deno task chaos [--kills N] [--seed S] [--executable FILE] [--containers]
// Kills a busy daemon again and again, then checks that nothing was lost, repeated or left running.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { buildExecutable } from "../../scripts/build/executable.ts";
import { main, workDir } from "../../scripts/command.ts";

await main(async () => {
  const { values } = parseArgs({
    args: Deno.args,
    options: {
      kills: { type: "string", default: "100" },
      seed: { type: "string", default: String(Math.floor(Math.random() * 1e6)) },
      executable: { type: "string" },
      containers: { type: "boolean" },
    },
  });
  const [kills, seed] = ["kills", "seed"].map((name) => {
    if (/^\d+$/.test(values[name])) return Number(values[name]);
    throw new Error(`--${name} must be a whole number, not "${values[name]}"`);
  });
  if (Deno.build.os !== "linux") throw new Error("this needs Linux, to see every process");

  // A copy of its own, which no other build can replace between two kills.
  using work = workDir();
  const output = `${work.path}/vincent`;
  if (values.executable) Deno.copyFileSync(resolve(values.executable), output);
  else await buildExecutable({ output });
  // The kit reads this as it loads.
  Deno.env.set("VINCENT_TEST_EXE", output);
  if (values.containers) {
    const { runContained } = await import("./contained/confine.ts");
    return void (Deno.exitCode = await runContained(kills, seed));
  }
  const [{ App }, { staged }, { runChaos }] = await Promise.all(
    [import("../kit/app.ts"), import("./stage.ts"), import("./run.ts")],
  );
  Deno.exitCode = await runChaos(staged(App), kills, seed) ? 0 : 1;
});

// deno task test:cluster [FILE | --deno-test-flag]..., and deno task bench:cluster.
// Starts a cluster of its own, and runs the tests or the benchmark on that cluster's network.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildExecutable, EXECUTABLE } from "./build/executable.ts";
import { main } from "./command.ts";
import { ROOT } from "./deno.ts";

/** The cluster's ids cannot enter root's home. */
const TOOLS = Deno.env.get("VINCENT_TEST_CLUSTER_DIR") ?? "/var/tmp/vincent-cluster-0";

async function cluster(verb: string, ...args: string[]): Promise<number> {
  const script = join(ROOT, "tests/cluster/kit/cluster.sh");
  const env = { VINCENT_TEST_EXE: EXECUTABLE, DENO_JOBS: Deno.env.get("DENO_JOBS") ?? "6" };
  const command = new Deno.Command(script, { args: [verb, TOOLS, ...args], cwd: ROOT, env });
  const { code } = await command.spawn().status;
  if (code !== 0 && verb !== "run") throw new Error(`cluster.sh ${verb} failed`);
  return code;
}

await main(async () => {
  if (Deno.build.os !== "linux" || Deno.uid() !== 0) {
    throw new Error("The cluster needs Linux, and root to map the ids of its user namespace.");
  }
  Deno.mkdirSync(TOOLS, { recursive: true, mode: 0o755 });
  if (Deno.lstatSync(TOOLS).uid !== 0) throw new Error(`${TOOLS} belongs to another user`);
  // Not a static import: tests are untyped, and this file is type-checked.
  const kit = await import(pathToFileURL(join(ROOT, "tests/real/kit/install.ts")).href);
  await cluster("tools", (await kit.installAgents()).claude);

  const folder = Deno.makeTempDirSync({ dir: "/var/tmp", prefix: "vincent-cluster-state-" });
  Deno.chmodSync(folder, 0o755);
  // Ctrl-C ends the child, and must leave us to take the cluster down.
  for (const signal of ["SIGINT", "SIGTERM"] as const) Deno.addSignalListener(signal, () => {});
  try {
    const starts = [buildExecutable(), cluster("up", folder)];
    await Promise.allSettled(starts);
    await Promise.all(starts);
    const hasPaths = Deno.args.some((arg) => arg.endsWith(".ts"));
    const args = Deno.args[0] === "--bench"
      ? ["run", "-A", "scripts/bench/cluster.ts", ...Deno.args.slice(1)]
      : [
        "test",
        "-A",
        "--no-check",
        "--parallel",
        ...hasPaths ? [] : ["tests/cluster"],
        ...Deno.args,
      ];
    Deno.exitCode = await cluster("run", folder, Deno.execPath(), ...args);
  } finally {
    await cluster("down", folder);
    Deno.removeSync(folder, { recursive: true });
  }
});

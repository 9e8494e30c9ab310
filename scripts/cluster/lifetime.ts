// A cluster of our own, for as long as some work takes.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "../deno.ts";

/** The cluster's ids cannot enter root's home. */
const TOOLS = Deno.env.get("VINCENT_TEST_CLUSTER_DIR") ?? "/var/tmp/vincent-cluster-0";

/** Runs a program beside the cluster, with a verb of cluster.sh, and gives its exit code. */
type Visit = (
  verb: "run" | "enter",
  argv: string[],
  options?: Deno.CommandOptions,
) => Promise<number>;

/** `prepare` runs while the cluster starts. */
export async function withCluster<Prepared, Result>(
  prepare: () => Promise<Prepared>,
  work: (visit: Visit, prepared: Prepared) => Promise<Result>,
): Promise<Result> {
  if (Deno.build.os !== "linux" || Deno.uid() !== 0) {
    throw new Error("The cluster needs Linux, and root to map the ids of its user namespace.");
  }
  Deno.mkdirSync(TOOLS, { recursive: true, mode: 0o755 });
  if (Deno.lstatSync(TOOLS).uid !== 0) throw new Error(`${TOOLS} belongs to another user`);
  // Not a static import: tests are untyped, and this file is type-checked.
  const kit = await import(pathToFileURL(join(ROOT, "tests/real/kit/install.ts")).href);
  await must("tools", (await kit.installAgents()).claude);

  const folder = Deno.makeTempDirSync({ dir: "/var/tmp", prefix: "vincent-cluster-state-" });
  Deno.chmodSync(folder, 0o755);
  // Ctrl-C ends the child, and must leave us to take the cluster down.
  for (const signal of ["SIGINT", "SIGTERM"] as const) Deno.addSignalListener(signal, () => {});
  try {
    const starts = [prepare(), must("up", folder)] as const;
    await Promise.allSettled(starts);
    const [prepared] = await Promise.all(starts);
    return await work((verb, argv, options) => cluster(verb, [folder, ...argv], options), prepared);
  } finally {
    await must("down", folder);
    Deno.removeSync(folder, { recursive: true });
  }
}

async function cluster(verb: string, args: string[], options?: Deno.CommandOptions) {
  const script = join(ROOT, "tests/cluster/kit/cluster.sh");
  const command = new Deno.Command(script, { args: [verb, TOOLS, ...args], cwd: ROOT, ...options });
  return (await command.spawn().status).code;
}

async function must(verb: string, argument: string): Promise<void> {
  if (await cluster(verb, [argument]) !== 0) throw new Error(`cluster.sh ${verb} failed`);
}

// deno task test:cluster [FILE | --deno-test-flag]..., and deno task bench:cluster.
// Starts a cluster of its own, and runs the tests or the benchmark on that cluster's network.
import { buildExecutable, EXECUTABLE } from "./build/executable.ts";
import { withCluster } from "./cluster/lifetime.ts";
import { main } from "./command.ts";

await main(async () => {
  const paths = Deno.args.some((arg) => arg.endsWith(".ts")) ? [] : ["tests/cluster"];
  const args = Deno.args[0] === "--bench"
    ? ["run", "-A", "scripts/bench/cluster.ts", ...Deno.args.slice(1)]
    : ["test", "-A", "--no-check", "--parallel", ...paths, ...Deno.args];
  const env = { VINCENT_TEST_EXE: EXECUTABLE, DENO_JOBS: Deno.env.get("DENO_JOBS") ?? "6" };
  Deno.exitCode = await withCluster(
    buildExecutable,
    (visit) => visit("run", [Deno.execPath(), ...args], { env }),
  );
});

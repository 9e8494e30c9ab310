// Podman must never run as the machine's root, so the whole run moves into the cluster's own user
// namespace, where it also has the cluster's network.
import { cpSync } from "node:fs";
import { withCluster } from "../../../scripts/cluster/lifetime.ts";
import { ROOT } from "../../kit/program.ts";
import { BUNDLE, fillStage, ISOLATED } from "../../real/kit/confined.ts";

/** As in cluster.sh. */
const CLUSTER_ROOT_ID = 1_900_100_000;
const READ_AT_RUN_TIME = [
  "tests/chaos/stand-ins.sh",
  "tests/chaos/contained/inside.sh",
  "examples/kubernetes",
];

/** Gives the exit code. After a failure the files are kept. */
export async function runContained(kills, seed) {
  const root = Deno.makeTempDirSync({ prefix: "vincent-chaos-" });
  for (const path of READ_AT_RUN_TIME) {
    cpSync(`${ROOT}/${path}`, `${root}/${path}`, { recursive: true });
  }
  const argv = [...ISOLATED, `${root}/deno`, "run", "-A", BUNDLE, String(kills), String(seed)];
  const code = await withCluster(
    () => fillStage(root, "tests/chaos/contained/main.ts", CLUSTER_ROOT_ID),
    (visit, env) => visit("enter", argv, { cwd: root, env, clearEnv: true }),
  );
  if (code === 0) Deno.removeSync(root, { recursive: true });
  return code;
}

// Containers are held to the same in tests/real/kit/containers.ts, which has a podman.
import { startApp } from "../kit/app.ts";
import { holdToContract, SH_AGENT } from "../places/contract.ts";
import { startOnCluster } from "./kit/cluster.ts";

for (const [place, mode] of [["the host", "off"], ["a sandbox", "auto"]]) {
  Deno.test(`${place} keeps the contract of a place`, async (t) => {
    await using app = await startApp({ config: { agents: SH_AGENT, sandbox: { mode } } });
    await holdToContract(t, app, mode);
  });
}

Deno.test("a cluster keeps the contract of a place", async (t) => {
  await using app = await startOnCluster();
  await holdToContract(t, app, "pod");
});

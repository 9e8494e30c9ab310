import assert from "node:assert/strict";
import { command } from "../kit/steps.ts";
import { IMAGE, startOnCluster } from "./kit/cluster.ts";

const steps = [command("work", "true")];

Deno.test("what the cluster lacks is a wait, or a block that names the fix", async (t) => {
  await using app = await startOnCluster({ config: { kubernetes: { max_parallel: 1 } } });
  const doctor = async () => JSON.parse((await app.cli(["doctor", "--json"])).stdout).kubernetes;

  await t.step("doctor tries the rights and the image", async () => {
    const expected = { context: "dev", namespace: app.namespace, image: IMAGE };
    assert.deepEqual(await doctor(), { ...expected, has_rights: true, agents: [] });
    await app.noPodIsLeft();
  });

  await t.step("gc removes this installation's strays, and no other's", async () => {
    const task = await app.addTask({ steps });
    await task.reaches("done");
    const [{ metadata: { name, labels }, spec }] = await app.pods();
    const copy = (name, more) => ({
      ...{ apiVersion: "v1", kind: "Pod", spec },
      metadata: { name, labels: { ...labels, "com.vincent.pod": name, ...more } },
    });
    await app.apply(copy("stray"), copy("theirs", { "com.vincent.installation": "another" }));
    const { orphans } = await app.json(["gc"]);
    assert.deepEqual(orphans.map(({ kind, path, removed }) => [kind, path, removed]), [
      ["pod", "stray", true],
    ]);
    assert.deepEqual((await app.pods()).map(({ metadata }) => metadata.name), ["theirs", name]);
  });

  await t.step("a quota is a wait, for which an idle pod makes way", async () => {
    await app.kubectl(["create", "quota", "few", "--hard=pods=2"]);
    await app.kubectl(["wait", "quota/few", "--for=jsonpath={.status.used.pods}=2"]);
    const task = await app.addTask({ steps });
    assert.match((await task.isHeld("cluster_busy")).queued_detail, /exceeded quota: few/);
    await task.reaches("done");
    assert.deepEqual(await task.attempts(), ["succeeded"]);
    await app.kubectl(["delete", "quota", "few"]);
  });

  await t.step("a bad image blocks", async () => {
    const task = await app.addTask({ steps, image: "Not A Name" });
    const { block_detail } = await task.blocks("container_image_unavailable");
    assert.match(block_detail, /InvalidImageName[^]*container\.image/);
  });

  await t.step("a task that keeps losing its pod blocks in the end", async () => {
    const task = await app.addTask({
      steps: [command("work", "kill 1; sleep 600", { max_retries: 0 })],
    });
    assert.match((await task.blocks("container_unavailable")).block_detail, /lost 4 pods/);
    assert.deepEqual(await task.attempts(), Array(4).fill("interrupted"));
  });

  await t.step("a volume whose Secret is missing blocks", async () => {
    app.useTemplate({
      containers: [{ name: "task", volumeMounts: [{ name: "key", mountPath: "/key" }] }],
      volumes: [{ name: "key", secret: { secretName: "absent" } }],
    });
    const { block_detail } = await (await app.addTask({ steps })).blocks("container_unavailable");
    assert.match(block_detail, /secret "absent" not found/);
  });

  await t.step("a pod with no node is a wait that shows why", async () => {
    app.useTemplate({ nodeSelector: { pool: "none" } });
    const task = await app.addTask({ steps });
    await task.isHeld("cluster_busy");
    assert.match((await app.cli(["task", "show", task.id])).stdout, /0\/2 nodes are available/);
    const next = await app.addTask({ steps });
    assert.equal((await next.get()).state, "queued");
    assert.equal((await next.get()).started_at, null);
    for (const each of [next, task]) await each.act("cancel");
  });

  await t.step("missing rights block, though the current context has them", async () => {
    await app.kubectl(["delete", "rolebinding", "vincent"]);
    const task = await app.addTask({ steps });
    assert.match((await task.blocks("container_unavailable")).block_detail, /role\.yaml/);
    assert.match((await doctor()).fault, /may not: create pods, .*create pods\/exec/);
  });
});

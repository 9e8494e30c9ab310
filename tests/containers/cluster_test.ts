// What needs no cluster. The rest is in tests/cluster.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { FrameReader } from "../../src/process/cluster/frames.ts";
import { podManifest } from "../../src/process/cluster/manifest.ts";
import { stateOf } from "../../src/process/cluster/status.ts";
import { readTemplate } from "../../src/workspaces/cluster/order.ts";
import { startApp } from "../kit/app.ts";
import { writeFile } from "../kit/installation.ts";
import { connectMcp } from "../kit/mcp.ts";
import { command } from "../kit/steps.ts";
import { startContained } from "./support.ts";

Deno.test("a follower's frames read the same wherever they are cut", () => {
  const bytes = new TextEncoder().encode("out 7\nexit 0\nbeat\nerr 2\nébeat\nexit 3 7 2\n");
  const read = (size) => {
    const [reader, seen] = [new FrameReader(), { out: [], err: [], other: [] }];
    for (let at = 0; at < bytes.length; at += size) {
      for (const frame of reader.read(bytes.subarray(at, at + size))) {
        if (frame.kind === "data") seen[frame.stream].push(...frame.bytes);
        else seen.other.push(frame.code ?? frame.kind);
      }
    }
    return seen;
  };
  const expected = {
    out: [...Buffer.from("exit 0\n")],
    err: [195, 169],
    other: ["beat", "beat", 3],
  };
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 50 }), (size) => assert.deepEqual(read(size), expected)),
    { seed: 1 },
  );
});

Deno.test("a template adds to the pod, and cannot replace what vincent depends on", () => {
  const order = { name: "p", image: "ours", labels: { a: "1" }, folders: [], abandonedMs: 1 };
  const task = { name: "task", image: "theirs", env: [{ name: "HOME", value: "/h" }] };
  const { metadata, spec } = podManifest(order, {
    metadata: { labels: { a: "2", b: "3" } },
    spec: { restartPolicy: "Always", containers: [{ name: "db", image: "db" }, task] },
  });
  assert.deepEqual([metadata.labels, spec.restartPolicy], [{ a: "1", b: "3" }, "Never"]);
  assert.deepEqual(spec.containers.map(({ image }) => image), ["ours", "db"]);
  assert.deepEqual(spec.containers[0].env, task.env);
});

Deno.test("a pod's status says whether to wait, block or replace it", () => {
  const read = (status) => stateOf({ metadata: { name: "p" }, status });
  const evicted = read({ phase: "Failed", reason: "Evicted", message: "Low on memory" });
  assert.deepEqual(evicted, { kind: "gone", cause: "Evicted: Low on memory" });

  const pulling = (message) => ({
    containerStatuses: [{ name: "task", state: { waiting: { reason: "ErrImagePull", message } } }],
  });
  assert.equal(read(pulling("pull QPS exceeded")).kind, "no_room");
  assert.equal(read(pulling("not found")).kind, "bad_image");

  const task = { name: "task", state: { running: {} } };
  const unready = (containersReady, ...others) => ({
    conditions: [
      { type: "Ready", status: "False" },
      { type: "ContainersReady", status: containersReady },
    ],
    containerStatuses: [task, ...others],
  });
  assert.equal(read(unready("True")).kind, "silent");
  assert.equal(read(unready("False", { name: "db", state: { running: {} } })).kind, "starting");
  const ended = read(unready("False", { name: "main", state: { terminated: { exitCode: 0 } } }));
  assert.equal(ended.kind, "misconfigured");
  assert.match(ended.cause, /"main" has exited/);
});

Deno.test("a template is read as kubectl writes and reads it", () => {
  const config = Deno.makeTempDirSync();
  using _ = { [Symbol.dispose]: () => Deno.removeSync(config, { recursive: true }) };
  const volumes = '[{name: "0440", secret: {defaultMode: 0440}}]';
  writeFile(`${config}/pod.yaml`, `\ufeff---\r\nspec:\r\n  volumes: ${volumes}\r\nstatus: {}\r\n`);
  const { spec } = readTemplate({ config }, { pod_template: "pod.yaml" });
  assert.deepEqual(spec.volumes, [{ name: "0440", secret: { defaultMode: 0o440 } }]);
});

Deno.test("an agent chooses no runtime or image, and gets no step on the host", async () => {
  await using app = await startContained({
    agent: ["hang"],
    workflows: { push: [command("push", "true", { where: "host" })] },
  });
  const { id } = await app.addTask();
  const { env } = await app.agentCall(1);
  const url = env.VINCENT_MCP_URL.replace(/^http:..[^/]+/, app.url);
  await using agent = await connectMcp(app, { url, token: env.VINCENT_MCP_TOKEN });
  const refusal = async (more) =>
    JSON.stringify(
      await agent.refused("person_required", "task_create", {
        body: { project_id: 1, title: "T", ...more },
      }),
    );
  assert.match(await refusal({ runtime: "kubernetes" }), /cannot choose a runtime or an image/);
  assert.match(await refusal({ image: "mine" }), /cannot choose a runtime or an image/);
  assert.match(await refusal({ workflow: "push" }), /cannot start work on the host/);
  await app.task(id).act("cancel");
});

Deno.test("a task for a cluster is refused, naming the fix, if it could not run there", async () => {
  await using app = await startApp({
    config: { kubernetes: { pod_template: "pod.yaml" } },
    workflows: { plain: [command("work", "true")] },
  });
  const refusal = async (template, request) => {
    writeFile(`${app.configDir}/pod.yaml`, template);
    const body = {
      project_id: 1,
      title: "T",
      workflow: "plain",
      runtime: "kubernetes",
      image: "i",
    };
    return (await app.refused(400, "POST", "/v1/tasks", { ...body, ...request })).message;
  };
  assert.match(await refusal(""), /kubernetes\.context is not set/);
  assert.match(await refusal("", { image: " " }), /needs an image/);
  const defaults = { container: { runtime: "kubernetes" } };
  app.writeWorkflow("bare", { defaults, steps: [command("work", "true")] });
  assert.match(
    await refusal("", { workflow: "bare", runtime: "", image: "" }),
    /there is no image/,
  );
  assert.match(await refusal("spec: [\n"), /pod\.yaml:\d/);
  assert.match(await refusal("resources: {}"), /"resources" at its top/);
  assert.match(await refusal("spec: {containers: [{name: main}]}"), /own is "task"/);
  assert.match(await refusal("spec: {volumes: [{name: a, hostPath: {path: /a}}]}"), /of the node/);
  assert.match(await refusal("spec: {automountServiceAccountToken: true}"), /token/);
  assert.match(await refusal("spec: {securityContext: {runAsUser: 0}}"), /as root/);
});

// An installation on the cluster that `deno task test:cluster` has started, and on no other.
import assert from "node:assert/strict";
import { dirname } from "node:path";
import { parse, stringify } from "yaml";
import { App, bringUp } from "../../kit/app.ts";
import { writeFile } from "../../kit/installation.ts";
import { launch, ROOT } from "../../kit/program.ts";
import { until } from "../../kit/wait.ts";
import { SH_AGENT } from "../../places/contract.ts";

export const IMAGE = "localhost/pod:test";
export const CLAUDE_IMAGE = "localhost/pod:claude";
/** Where pods reach a test's servers. */
export const GATEWAY = "10.88.0.1";

const [KUBECTL, KUBECONFIG] = ["TEST_KUBECTL", "TEST_KUBECONFIG"].map((name) => Deno.env.get(name));

/** The example's, but that the nodes, which are small, are not to fill up. */
const TEMPLATE = parse(Deno.readTextFileSync(`${ROOT}/examples/kubernetes/pod.yaml`));
TEMPLATE.spec.containers[0].resources.requests.cpu = "10m";

/**
 * It has a namespace of its own, which enforces the restricted Pod Security Standard, and only the
 * example's Role there. `secrets` are variables for its pods, and `spec` is added to its template.
 */
export function startOnCluster({ secrets = {}, spec, config = {}, ...options } = {}) {
  assert.ok(KUBECTL && KUBECONFIG, "these tests are run by: deno task test:cluster");
  return bringUp(new ClusterApp(options), async (app) => {
    await app.makeNamespace(secrets);
    app.useTemplate(spec);
    app.configureCluster(config);
  });
}

export class ClusterApp extends App {
  namespace = `test-${crypto.randomUUID().slice(0, 8)}`;

  constructor(options) {
    super(options);
    // While the file `offline` exists there is no way to the cluster.
    const kubectl = `#!/bin/sh
[ -e "${this.scratch}/offline" ] && echo "dial tcp: network is unreachable" >&2 && exit 1
echo "$*" >> "${this.scratch}/kubectl.log"
exec "${KUBECTL}" "$@"\n`;
    const bin = dirname(writeFile(`${this.root}/bin/kubectl`, kubectl, 0o755));
    // Its current context is the administrator's, which must never be used.
    Object.assign(this.env, { KUBECONFIG, PATH: `${bin}:${this.env.PATH}` });
  }

  configureCluster({ kubernetes, container, ...config } = {}) {
    const own = { context: "dev", namespace: this.namespace, pod_template: "pod.yaml" };
    this.configure({
      agents: SH_AGENT,
      ...config,
      container: { runtime: "kubernetes", image: IMAGE, ...container },
      kubernetes: { ...own, ...kubernetes },
    });
  }

  useTemplate(spec) {
    writeFile(`${this.configDir}/pod.yaml`, stringify({ spec: { ...TEMPLATE.spec, ...spec } }));
  }

  async makeNamespace(stringData) {
    const labels = { "pod-security.kubernetes.io/enforce": "restricted" };
    const rbac = "rbac.authorization.k8s.io";
    await this.apply(
      { apiVersion: "v1", kind: "Namespace", metadata: { name: this.namespace, labels } },
      parse(Deno.readTextFileSync(`${ROOT}/examples/kubernetes/role.yaml`)),
      {
        ...{ apiVersion: `${rbac}/v1`, kind: "RoleBinding", metadata: { name: "vincent" } },
        roleRef: { apiGroup: rbac, kind: "Role", name: "vincent" },
        subjects: [{ apiGroup: rbac, kind: "User", name: "dev" }],
      },
      { apiVersion: "v1", kind: "Secret", metadata: { name: "agent-keys" }, stringData },
    );
    await this.kubectl(["wait", "--for=create", "serviceaccount/default"]);
  }

  apply(...items) {
    return this.kubectl(["create", "-f", "-"], items.map((i) => stringify(i)).join("---\n"));
  }

  /** As the administrator. */
  async kubectl(args, stdin) {
    const argv = [KUBECTL, "--context=admin", `--namespace=${this.namespace}`, ...args];
    const env = { KUBECONFIG, HOME: this.home };
    const { code, stdout, stderr } = await launch(argv, { cwd: "/", env, stdin }).exited;
    assert.equal(code, 0, stderr);
    return stdout;
  }

  /** Those that have not been deleted. */
  async pods(task) {
    const selector = task ? [`--selector=com.vincent.task=${task.id}`] : [];
    const { items } = JSON.parse(await this.kubectl(["get", "pods", "-ojson", ...selector]));
    return items.filter(({ metadata }) => !metadata.deletionTimestamp);
  }

  async inPodOf(task, script) {
    const [{ metadata }] = await this.pods(task);
    return await this.kubectl(["exec", metadata.name, "--", "sh", "-c", script]);
  }

  /** Waits for a step to have run `vincent status MESSAGE`. */
  says(task, message) {
    return until(`task ${task.id} to say ${message}`, async () => {
      assert.equal((await task.get()).block_detail, null);
      return (await task.steps()).some((r) =>
        r.state === "running" && r.status_message === message
      );
    });
  }

  noPodIsLeft() {
    return until("the pods to go", async () => (await this.pods()).length === 0);
  }

  /** Kills the `kubectl exec` processes that this daemon has started, and counts them. */
  cutConnections() {
    const { pid } = this.daemon;
    const children = [...Deno.readDirSync(`/proc/${pid}/task`)].flatMap(({ name }) =>
      Deno.readTextFileSync(`/proc/${pid}/task/${name}/children`).split(" ").filter(Boolean)
    );
    return children.filter((child) => {
      try {
        if (!Deno.readTextFileSync(`/proc/${child}/cmdline`).includes("\0exec\0")) return false;
        Deno.kill(Number(child), "SIGKILL");
        return true;
      } catch {
        return false;
      }
    }).length;
  }

  async [Symbol.asyncDispose]() {
    await this.stop();
    if (Deno.env.get("SHOW_LOG")) console.log(this.log().replace(/.*msg=request .*\n/g, ""));
    await this.kubectl([
      "delete",
      "namespace",
      this.namespace,
      "--wait=false",
      "--ignore-not-found",
    ]);
    await super[Symbol.asyncDispose]();
  }
}

import { MINUTE_MS } from "../../base/duration.ts";
import { type Answer, ask } from "../ask.ts";
import type { CaptureOptions } from "../capture.ts";
import { ContainerError } from "../container/runtime.ts";
import { HELPERS_MARKER, newMarker } from "../marker.ts";
import { userEnvironment } from "../self.ts";
import { supervise } from "../supervise.ts";
import { ClusterBusy } from "./errors.ts";
import type { PodObject } from "./status.ts";

/** The value of `container.runtime` that means a cluster. */
export const KUBERNETES = "kubernetes";

/** An empty namespace is the context's own. */
export interface Cluster {
  context: string;
  namespace: string;
}

/** What vincent cannot do without, as the arguments of `kubectl auth can-i`. */
const RIGHTS = [
  ...["create", "get", "list", "watch", "delete"].map((verb) => [verb, "pods"]),
  ["create", "pods", "--subresource=exec"],
];

const GRANT = "Give your user the Role in vincent's examples/kubernetes/role.yaml.";
const NO_RIGHT = /cannot \w+ resource/;
const BAD_POD =
  /cannot be handled as a Pod|Pod "[^"]*" is invalid|violates PodSecurity|must specify/;
const PASSING =
  /exceeded quota|Operation cannot be fulfilled on resourcequotas|connection (to the server .* was )?(refused|reset)|no such host|no route to host|network is unreachable|timeout|no answer within|TooManyRequests|ServiceUnavailable|unexpected EOF/i;

/** By context. A backlog that is queued at once asks only once. */
const foundUntil = new Map<string, number>();
const FOUND_FOR_MS = 10_000;

/** The user's `kubectl`, held to one context. Its methods throw `ContainerError`. */
export class Kubectl {
  readonly env = userEnvironment();

  constructor(readonly cluster: Cluster) {}

  argv(args: readonly string[]): string[] {
    const { context, namespace } = this.cluster;
    // With an empty name, kubectl would take the current context.
    if (!context) {
      throw new ContainerError(
        "container.runtime is kubernetes, but kubernetes.context is not set.\n" +
          "Choose one of `kubectl config get-contexts`: vincent config set kubernetes.context NAME",
      );
    }
    const where = [`--context=${context}`, ...namespace ? [`--namespace=${namespace}`] : []];
    return ["kubectl", ...where, ...args];
  }

  ask(args: readonly string[], options: Partial<CaptureOptions> = {}): Promise<Answer> {
    const usual = { env: this.env, marker: HELPERS_MARKER, timeoutMs: MINUTE_MS / 2 };
    return ask(this.argv(args), { ...usual, ...options });
  }

  /** Asks only the kubeconfig, so that a task can be queued while the cluster is out of reach. */
  async probe(): Promise<void> {
    const { context } = this.cluster;
    if (performance.now() < (foundUntil.get(context) ?? 0)) return;
    const answer = await this.ask(["config", "get-contexts", "--output=name", "--", context]);
    if (answer.ok) return void foundUntil.set(context, performance.now() + FOUND_FOR_MS);
    throw new ContainerError(
      `kubectl cannot use the context "${context}": ${answer.complaint}\n` +
        "The daemon needs kubectl on its PATH, and that context in its kubeconfig.",
    );
  }

  async probeRights(): Promise<void> {
    const lacking = await Promise.all(RIGHTS.map(async (right) => {
      const answer = await this.ask(["auth", "can-i", ...right]);
      if (answer.ok) return [];
      if (!/^no\b/.test(answer.complaint)) throw this.refusal("check rights", answer.complaint);
      return right.join(" ").replace(" --subresource=", "/");
    }));
    const names = lacking.flat().join(", ");
    if (!names) return;
    const { context, namespace } = this.cluster;
    const where = namespace ? `the namespace "${namespace}"` : "its own namespace";
    throw new ContainerError(`In ${where}, the context "${context}" may not: ${names}.\n${GRANT}`);
  }

  async create(manifest: unknown, signal?: AbortSignal): Promise<void> {
    const stdin = JSON.stringify(manifest);
    await this.#must("create a pod", ["create", "--filename=-"], { stdin, signal });
  }

  async find(name: string, signal?: AbortSignal): Promise<PodObject | undefined> {
    const args = ["get", "pod", name, "--ignore-not-found", "--output=json"];
    const text = await this.#must("look at a pod", args, { signal });
    return text ? JSON.parse(text) : undefined;
  }

  async list(label: string, value: string): Promise<PodObject[]> {
    const args = ["get", "pods", `--selector=${label}=${value}`, "--output=json"];
    return JSON.parse(await this.#must("list pods", args)).items;
  }

  /** Tells of the pod now and at each change, for a minute or until `signal` aborts. */
  async watch(name: string, signal: AbortSignal, hear: (pod: PodObject) => void): Promise<void> {
    const argv = this.argv([
      "get",
      "pod",
      name,
      "--watch",
      "--output=json",
      "--request-timeout=1m",
    ]);
    const decoder = new TextDecoder();
    let pending = "";
    await supervise({ argv, cwd: "/", env: this.env, marker: newMarker(HELPERS_MARKER) }, {
      signal,
      onOutput(stream, chunk) {
        if (stream === "stderr") return;
        // Only the brace that closes a whole object is not indented.
        const objects = (pending + decoder.decode(chunk, { stream: true })).split(/(?<=\n})\n/);
        pending = objects.pop()!;
        for (const text of objects) if (!signal.aborted) hear(JSON.parse(text));
      },
    });
  }

  /** Only its events tell of that, and a user with no right to list them learns nothing. */
  async missingVolume(name: string, signal?: AbortSignal): Promise<string | undefined> {
    const selector = `--field-selector=involvedObject.name=${name},reason=FailedMount`;
    const args = ["get", "events", selector, "--output=jsonpath={.items[*].message}"];
    const answer = await this.ask(args, { signal });
    return answer.ok ? /(secret|configmap) "[^"]+" not found/.exec(answer.text)?.[0] : undefined;
  }

  /** Only if it has these labels, so that a copy of a data directory deletes nothing of the first's. */
  async delete(labels: Record<string, string>, signal?: AbortSignal): Promise<void> {
    const selector = Object.entries(labels).map((label) => label.join("=")).join(",");
    const args = ["delete", "pods", `--selector=${selector}`, "--wait=false"];
    await this.#must("delete a pod", args, { signal });
  }

  /** `ClusterBusy` for what passes by itself. */
  refusal(action: string, complaint: string): ContainerError {
    // Ahead of its own last line, kubectl logs each request that failed.
    const cause = complaint.replace(/^[EWI]\d{4} .*\n/gm, "");
    const message = `Cannot ${action} in the context "${this.cluster.context}": ${cause}`;
    if (NO_RIGHT.test(cause)) return new ContainerError(`${message}\n${GRANT}`);
    if (BAD_POD.test(cause)) return new ContainerError(`${message}\nFix kubernetes.pod_template.`);
    return PASSING.test(cause) ? new ClusterBusy(message) : new ContainerError(message);
  }

  async #must(action: string, args: string[], options?: Partial<CaptureOptions>): Promise<string> {
    const answer = await this.ask(args, options);
    if (answer.ok) return answer.text;
    throw this.refusal(action, answer.complaint);
  }
}

export function lacksRight(complaint: string): boolean {
  return NO_RIGHT.test(complaint);
}

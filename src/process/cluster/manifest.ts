// The pod that we ask for: our defaults, then the user's template, then what we depend on.
import { ContainerError } from "../container/runtime.ts";
import type { Data } from "../../yaml/data.ts";
import { HOME, idle, ROOT } from "./scripts.ts";
import { CONTAINER } from "./status.ts";

type Mapping = { [key: string]: Data };

export interface PodOrder {
  name: string;
  image: string;
  labels: Record<string, string>;
  /** Empty folders that its programs can write. */
  folders: string[];
  /** It stops by itself after so long with nothing to run or to hand back. */
  abandonedMs: number;
}

const DEFAULTS: Mapping = {
  metadata: {
    // Otherwise an autoscaler takes a running agent's node away to save room.
    annotations: {
      "cluster-autoscaler.kubernetes.io/safe-to-evict": "false",
      "karpenter.sh/do-not-disrupt": "true",
    },
  },
  spec: {
    enableServiceLinks: false,
    terminationGracePeriodSeconds: 5,
    securityContext: {
      runAsUser: 1000,
      runAsGroup: 1000,
      seccompProfile: { type: "RuntimeDefault" },
    },
    containers: [{
      name: CONTAINER,
      env: [{ name: "HOME", value: HOME }],
      securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } },
    }],
  },
};

export function podManifest(order: PodOrder, template: Data): Data {
  const { name, image, labels, folders, abandonedMs } = order;
  const mounts = [ROOT, ...folders].map((mountPath, at) => ({ name: `vincent-${at}`, mountPath }));
  return [DEFAULTS, template ?? {}, {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name, labels },
    spec: {
      restartPolicy: "Never",
      automountServiceAccountToken: false,
      securityContext: { runAsNonRoot: true },
      volumes: mounts.map(({ name }) => ({ name, emptyDir: {} })),
      containers: [{
        name: CONTAINER,
        image,
        // Kubernetes reads `$$` as one dollar, and `$(NAME)` as a variable.
        command: ["/bin/sh", "-c", idle(abandonedMs).replaceAll("$", () => "$$")],
        volumeMounts: mounts,
      }],
    },
  }].reduce<Data>(merged, {});
}

/** Mappings merge key by key, and lists of named things name by name. */
function merged(under: Data | undefined, over: Data): Data {
  if (isMapping(under) && isMapping(over)) {
    const entries = Object.entries(over).filter(([, value]) => value !== null);
    return { ...under, ...Object.fromEntries(entries.map(([k, v]) => [k, merged(under[k], v)])) };
  }
  if (!isNamedList(under) || !isNamedList(over)) return over;
  const like = (list: Mapping[], { name }: Mapping) => list.find((each) => each.name === name);
  return [
    ...under.map((item) => {
      const other = like(over, item) ?? {};
      // A variable has either a value or a source.
      return "valueFrom" in other ? other : merged(item, other);
    }),
    ...over.filter((item) => !like(under, item)),
  ];
}

/** Throws if the template in the file `path` is no pod, or asks for what no task's pod may have. */
export function vetTemplate(path: string, template: Data): void {
  const fault = template === null ? undefined : faultIn(template);
  if (fault) throw new ContainerError(`The pod template ${path} ${fault}.`);
}

function faultIn(template: Data): string | undefined {
  if (!isMapping(template) || (template.kind ?? "Pod") !== "Pod") return "must describe one Pod";
  const stray = Object.keys(template)
    .find((key) => !["apiVersion", "kind", "metadata", "spec", "status"].includes(key));
  if (stray) return `has "${stray}" at its top; a Pod has only metadata and spec there`;
  if (at(template, "metadata", "namespace")) return "names a namespace; set kubernetes.namespace";
  const containers = at(template, "spec", "containers") ?? [];
  if (!isNamedList(containers)) return `must name each container; the task's is "${CONTAINER}"`;
  const stranger = containers.find(({ name, image }) => name !== CONTAINER && !image);
  if (stranger) {
    return `has a container "${stranger.name}" with no image; the task's own is "${CONTAINER}"`;
  }
  const keys = new Set(keysIn(at(template, "spec", "volumes")));
  if (keys.has("hostPath")) return "mounts a folder of the node; use a PersistentVolumeClaim";
  if (keys.has("serviceAccountToken") || at(template, "spec", "automountServiceAccountToken")) {
    return "mounts a service-account token, which a task's pod may not have";
  }
  const asksRoot = [template.spec, containers.find(({ name }) => name === CONTAINER)]
    .map((owner) => at(owner, "securityContext"))
    .some((it) => at(it, "runAsUser") === 0 || at(it, "runAsNonRoot") === false);
  if (asksRoot) return "runs the task as root; choose another runAsUser";
}

function keysIn(data: Data | undefined): string[] {
  if (typeof data !== "object" || data === null) return [];
  return Object.entries(data).flatMap(([key, value]) => [key, ...keysIn(value)]);
}

function at(data: Data | undefined, ...path: string[]): Data | undefined {
  return path.reduce((from, key) => isMapping(from) ? from[key] : undefined, data);
}

function isMapping(data: Data | undefined): data is Mapping {
  return typeof data === "object" && data !== null && !Array.isArray(data);
}

function isNamedList(data: Data | undefined): data is Mapping[] {
  return Array.isArray(data) && data.every((item) => isMapping(item) && "name" in item);
}

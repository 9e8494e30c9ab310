// What a pod's status means to us.

interface ContainerStatus {
  name: string;
  state?: {
    waiting?: { reason?: string; message?: string };
    running?: object;
    terminated?: { reason?: string; message?: string; exitCode?: number };
  };
}

export interface PodObject {
  metadata: { name: string; labels?: Record<string, string>; deletionTimestamp?: string };
  spec?: { volumes?: object[] };
  status?: {
    phase?: string;
    reason?: string;
    message?: string;
    conditions?: { type: string; status: string; reason?: string; message?: string }[];
    containerStatuses?: ContainerStatus[];
    initContainerStatuses?: ContainerStatus[];
  };
}

export type PodState =
  | { kind: "ready" }
  | {
    /** A `silent` one was ready, and its node has stopped reporting. */
    kind: "starting" | "no_room" | "bad_image" | "misconfigured" | "silent" | "gone";
    cause: string;
  };

/** The container in which a task's programs run. */
export const CONTAINER = "task";

const BAD_IMAGE = /^(ErrImage|ImagePull|InvalidImageName|ImageInspect)/;
/** Many pods at once run into the node's limit on pulls, or the registry's. The node tries again. */
const THROTTLED = /QPS exceeded|too ?many ?requests/i;
const MISCONFIGURED = /^(CreateContainer|RunContainer|StartError|ContainerCannotRun)/;

export function stateOf(pod: PodObject | undefined): PodState {
  if (!pod) return { kind: "gone", cause: "it was deleted" };
  const { phase, conditions = [], containerStatuses = [], initContainerStatuses = [], ...status } =
    pod.status ?? {};
  const holds = (type: string, value: string) =>
    conditions.find((each) => each.type === type && each.status === value);
  if (pod.metadata.deletionTimestamp) {
    return { kind: "gone", cause: holds("DisruptionTarget", "True")?.message ?? "it was deleted" };
  }
  for (const { state } of [...initContainerStatuses, ...containerStatuses]) {
    const halt = state?.waiting ?? state?.terminated;
    if (BAD_IMAGE.test(halt?.reason ?? "")) {
      return { kind: THROTTLED.test(words(halt)) ? "no_room" : "bad_image", cause: words(halt) };
    }
    if (MISCONFIGURED.test(halt?.reason ?? "")) {
      return { kind: "misconfigured", cause: words(halt) };
    }
  }
  const failedInit = initContainerStatuses.find(({ state }) => state?.terminated?.exitCode);
  if (failedInit && !status.reason) {
    return { kind: "misconfigured", cause: `its init container ${failedInit.name} failed` };
  }
  const own = containerStatuses.find(({ name }) => name === CONTAINER)?.state;
  if (phase === "Failed" || phase === "Succeeded" || own?.terminated) {
    return { kind: "gone", cause: words(status) || words(own?.terminated) || "it has stopped" };
  }
  const unscheduled = holds("PodScheduled", "False");
  if (unscheduled) return { kind: "no_room", cause: unscheduled.message ?? words(unscheduled) };
  if (holds("Ready", "True")) return { kind: "ready" };
  if (holds("ContainersReady", "True") && holds("Ready", "False")?.reason === undefined) {
    return { kind: "silent", cause: "its node does not answer" };
  }
  const ended = containerStatuses.find(({ state }) => state?.terminated);
  if (ended) {
    const cause = `its container "${ended.name}" has exited, and the task's own is "${CONTAINER}"`;
    return { kind: "misconfigured", cause };
  }
  return { kind: "starting", cause: words(own?.waiting) || words(holds("Ready", "False")) };
}

/** Its status would not tell of a Secret or a ConfigMap that is missing. */
export function mountsKeys(pod: PodObject | undefined): boolean {
  const kinds = ["secret", "configMap", "projected"];
  return pod?.spec?.volumes?.some((volume) => kinds.some((kind) => kind in volume)) ?? false;
}

function words(told: { reason?: string; message?: string } = {}): string {
  return [told.reason, told.message].filter(Boolean).join(": ");
}

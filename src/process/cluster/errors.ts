import { ContainerError } from "../container/runtime.ts";

/** Evicted, deleted or out of reach, which is no fault of the work that ran in it. */
export class PodLost extends ContainerError {
  override name = "PodLost";
}

/** The cluster cannot give a pod now, and is expected to later. The message is its reason. */
export class ClusterBusy extends ContainerError {
  override name = "ClusterBusy";
}

/** How often work starts again in a new pod. It may itself be what gets its pods evicted. */
export const MAX_LOST_PODS = 3;

/** For work that gets its own pod, and has no queue to go back to. */
export async function againIfPodLost<T>(work: () => Promise<T>, signal: AbortSignal): Promise<T> {
  for (let lost = 0;; lost++) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof PodLost) || signal.aborted || lost === MAX_LOST_PODS) throw error;
    }
  }
}

import { messageOf } from "../../base/errors.ts";
import type { Orphan } from "../../contract/maintenance/gc.ts";
import type { Resources } from "../../engine/services.ts";
import { Kubectl } from "../../process/cluster/kubectl.ts";
import {
  INSTALLATION_LABEL,
  installationId,
  labelsOf,
  TASK_LABEL,
} from "../../workspaces/cluster/order.ts";

/** This installation's pods that no workspace names. A cluster that does not answer is one entry. */
export async function collectPods(
  { config, dirs, store }: Resources,
  isDryRun: boolean,
): Promise<Orphan[]> {
  const { kubernetes } = config();
  if (!kubernetes.context) return [];
  const kubectl = new Kubectl(kubernetes);
  const orphan = { kind: "pod", task_id: null, bytes: 0, removed: false } as const;
  try {
    // Pods first: a workspace names its pod before that is made.
    const pods = await kubectl.list(INSTALLATION_LABEL, installationId(dirs));
    const named = new Set(store.workspaces.withPods().map(({ container }) => container?.pod?.name));
    const strays = pods.map(({ metadata }) => metadata)
      .filter(({ name, deletionTimestamp }) => !named.has(name) && !deletionTimestamp);
    return await Promise.all(strays.map(async ({ name, labels }): Promise<Orphan> => {
      const found = { ...orphan, path: name, task_id: Number(labels?.[TASK_LABEL]) || null };
      return isDryRun ? found : await kubectl.delete(labelsOf(dirs, name)).then(
        () => ({ ...found, removed: true }),
        (error) => ({ ...found, error: messageOf(error) }),
      );
    }));
  } catch (error) {
    return [{ ...orphan, path: kubernetes.context, error: messageOf(error) }];
  }
}

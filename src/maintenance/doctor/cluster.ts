import { messageOf } from "../../base/errors.ts";
import { MINUTE_MS } from "../../base/duration.ts";
import type { Logger } from "../../base/logger.ts";
import type { Dirs } from "../../config/dirs.ts";
import type { Config } from "../../config/settings.ts";
import type { Report } from "../../contract/maintenance/doctor.ts";
import { NETWORK_STAYS } from "../../engine/tasks/container.ts";
import { Kubectl, KUBERNETES } from "../../process/cluster/kubectl.ts";
import { Pod } from "../../process/cluster/pod.ts";
import { labelsOf, manifestFor, newPodName, readTemplate } from "../../workspaces/cluster/order.ts";
import { listAgents } from "../../agents/registry.ts";

/** Prints those of its arguments that are programs. */
const LOOK_UP = 'for name; do command -v "$name" >/dev/null && echo "$name"; done; :';
const NEEDED = ["git", "cat", "date", "dd", "grep", "ln", "mkfifo", "sed", "sleep", "wc"];

/** Whatever goes wrong is in the report. */
const SILENT: Logger = { debug() {}, info() {}, warn() {}, error() {} };

/** Undefined if no setting speaks of a cluster. Trying the image starts a pod, so it is on request. */
export async function examineCluster(
  dirs: Dirs,
  { container, kubernetes }: Config,
  triesImage: boolean,
): Promise<Report["kubernetes"]> {
  const { context, namespace } = kubernetes;
  const isDefault = container.runtime === KUBERNETES;
  if (!context && !isDefault) return undefined;
  const image = isDefault && container.image || undefined;
  const report = { context, namespace, image, has_rights: false };
  try {
    const kubectl = new Kubectl(kubernetes);
    await kubectl.probe();
    await kubectl.probeRights();
    report.has_rights = true;
    readTemplate(dirs, kubernetes);
    if (isDefault && !container.network) return { ...report, fault: NETWORK_STAYS };
    if (!image || !triesImage) return report;
    const agents = listAgents({}).map(({ command }) => command[0]);
    const name = newPodName("doctor");
    await kubectl.create(manifestFor(dirs, kubernetes, { name, image, paths: [] }));
    const found = await programsIn(new Pod(kubectl, name, SILENT), [...NEEDED, ...agents])
      .finally(() => kubectl.delete(labelsOf(dirs, name)));
    const lacking = NEEDED.filter((program) => !found.includes(program)).join(", ");
    const fault = lacking ? `The image lacks: ${lacking}. Add that to it.` : undefined;
    return { ...report, agents: agents.filter((agent) => found.includes(agent)), fault };
  } catch (error) {
    return { ...report, fault: messageOf(error) };
  }
}

async function programsIn(pod: Pod, args: string[]): Promise<string[]> {
  const signal = AbortSignal.timeout(MINUTE_MS);
  await pod.ready(signal).catch((error) => {
    if (!signal.aborted) throw error;
    throw new Error("A pod of the image did not start within a minute. It may still be pulled.");
  });
  return (await pod.call("look into", LOOK_UP, { args, signal })).split(
    "\n",
  );
}

// What a workspace's pod is made from, and the labels by which it is found again.
import { dirname, join, resolve } from "node:path";
import { MINUTE_MS } from "../../base/duration.ts";
import { type Dirs, homeDirectory } from "../../config/dirs.ts";
import { invalidFile } from "../../config/load.ts";
import type { Config } from "../../config/settings.ts";
import { unlessNotFound } from "../../disk/absent.ts";
import { sha256 } from "../../disk/sha256.ts";
import { readUserFile } from "../../disk/user-file.ts";
import { writeAtomically } from "../../disk/write.ts";
import { isWithin } from "../../git/registrations.ts";
import { podManifest, vetTemplate } from "../../process/cluster/manifest.ts";
import { ContainerError } from "../../process/container/runtime.ts";
import type { Data } from "../../yaml/data.ts";
import { parseYaml } from "../../yaml/parse.ts";
import type { Node } from "../../yaml/tree.ts";

export const INSTALLATION_LABEL = "com.vincent.installation";
export const TASK_LABEL = "com.vincent.task";
const NAME_LABEL = "com.vincent.pod";

/** Beyond `idle_timeout`, a pod waits this long for a daemon that has gone. */
const ABANDONED_MS = 50 * MINUTE_MS;

/** Many people share a cluster, and may have the same paths. A copy of the folder is another. */
export function installationId({ data }: Dirs): string {
  const file = join(data, "cluster-id");
  let seed = unlessNotFound(() => Deno.readTextFileSync(file));
  if (!seed) writeAtomically(file, seed = crypto.randomUUID(), 0o600);
  return sha256(seed + Deno.realPathSync(data)).slice(0, 20);
}

/** Those that select one pod, provided that it is this installation's. */
export function labelsOf(dirs: Dirs, name: string): Record<string, string> {
  return { [INSTALLATION_LABEL]: installationId(dirs), [NAME_LABEL]: name };
}

export function newPodName(purpose: string): string {
  return `vincent-${purpose}-${crypto.randomUUID().slice(0, 8)}`;
}

/** Null if none is set. Throws `ContainerError`. */
export function readTemplate(dirs: Dirs, { pod_template }: Config["kubernetes"]): Data {
  if (!pod_template) return null;
  const path = resolve(dirs.config, pod_template.replace(/^~(?=\/)/, homeDirectory));
  const file = readUserFile(path, { followLinks: true });
  const parsed = file.ok ? parseYaml(file.bytes) : { ok: false as const, faults: [file] };
  if (!parsed.ok) {
    const { message } = invalidFile(path, parsed.faults);
    throw new ContainerError(`kubernetes.pod_template cannot be used: ${message}`);
  }
  const template = asKubectlReads(parsed.root);
  vetTemplate(path, template);
  return template;
}

/** To kubectl a leading zero makes a number octal, as in `defaultMode: 0440`. */
function asKubectlReads(node: Node): Data {
  if (node.kind === "list") return node.items.map(asKubectlReads);
  if (node.kind === "map") {
    return Object.fromEntries(node.entries.map(({ key, value }) => [key, asKubectlReads(value)]));
  }
  const isOctal = typeof node.value === "number" && /^0[0-7]+$/.test(node.text);
  return isOctal ? parseInt(node.text, 8) : node.value;
}

interface Order {
  name: string;
  image: string;
  taskId?: number;
  /** Folders that are to be made in the pod, at the paths that they have here. */
  paths: string[];
}

export function manifestFor(dirs: Dirs, settings: Config["kubernetes"], order: Order): Data {
  const { name, image, taskId, paths } = order;
  // A volume belongs to root, and git works only in folders of its user's own. Nobody else can
  // pass through an image's /root.
  const parents = new Set(paths.map((path) => isWithin("/root", path) ? "/root" : dirname(path)));
  const labels = {
    ...labelsOf(dirs, name),
    "app.kubernetes.io/managed-by": "vincent",
    ...taskId && { [TASK_LABEL]: String(taskId) },
  };
  const abandonedMs = settings.idle_timeout + ABANDONED_MS;
  const template = readTemplate(dirs, settings);
  return podManifest({ name, image, labels, folders: [...parents], abandonedMs }, template);
}

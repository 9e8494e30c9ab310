import { sandboxSettings } from "./sandbox.ts";
import { isDeepStrictEqual } from "node:util";
import { invalid, VincentError } from "../../base/errors.ts";
import { ContainerError, Runtime } from "../../process/container/runtime.ts";
import type { Caller } from "../../runs/credential.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { openRound } from "../../task/extra-work.ts";
import type { Workflow } from "../../workflow/model.ts";
import { agentSteps } from "../../workflow/selection.ts";
import { readSnapshot } from "../../workflow/snapshot.ts";
import { allSteps } from "../../workflow/walk.ts";
import type { ContainerSettings } from "../../workspaces/place/blueprint.ts";
import { type Workplace, workplaceOf } from "../../workspaces/place/workplace.ts";
import type { Resources, Services } from "../services.ts";
import { Kubectl, KUBERNETES } from "../../process/cluster/kubectl.ts";
import { readTemplate } from "../../workspaces/cluster/order.ts";

export const NETWORK_STAYS =
  "container.network is false, which vincent cannot enforce in a cluster. " +
  "Turn it on, and limit the pods with a NetworkPolicy.";

/** Lays each workflow's block over the configured one, key by key. Nothing means the host. */
export function containerSettings(
  configured: ContainerSettings,
  workflows: readonly (Workflow | undefined)[],
): ContainerSettings | undefined {
  const settings = workflows.reduce<ContainerSettings>(
    (under, workflow) => ({ ...under, ...workflow?.defaults.container }),
    configured,
  );
  const image = settings.image.trim();
  const runtime = settings.runtime.trim() || configured.runtime;
  return image ? { ...settings, image, runtime } : undefined;
}

/** As `containerSettings`, but that a cluster with no image must not come to mean the host. */
function chosenSettings(configured: ContainerSettings, workflows: readonly Workflow[]) {
  const settings = containerSettings(configured, workflows);
  const blocks = workflows.map(({ defaults }) => defaults.container);
  if (settings || blocks.some((block) => block?.image !== undefined)) return settings;
  const runtime = blocks.findLast((block) => block?.runtime)?.runtime ?? configured.runtime;
  if (runtime.trim() !== KUBERNETES) return undefined;
  throw new ContainerError(
    "container.runtime is kubernetes, but there is no image.\n" +
      'Set container.image or, for the host, another runtime or `image: ""` in the workflow.',
  );
}

/**
 * The workflows that say where a task runs, weakest first. A follow-up that is silent on containers
 * stays in the task's, as do its lanes.
 */
export function governingWorkflows({ store }: Resources, task: TaskRecord): Workflow[] {
  const workflows: Workflow[] = [];
  for (let at: TaskRecord | undefined = task; at;) {
    const sources = [store.tasks.snapshot(at.id), openRound(at)?.snapshot];
    for (const source of sources.toReversed()) {
      // Most workflows never mention one, and need not be parsed again.
      if (!source || !/container|sandbox|\\/.test(source)) continue;
      const { workflow } = readSnapshot(source);
      if (!workflow) throw new ContainerError(`The workflow of task ${at.id} cannot be read.`);
      workflows.unshift(workflow);
    }
    at = at.parent_task_id === null ? undefined : store.tasks.get(at.parent_task_id);
  }
  return workflows;
}

/** Undefined for a task that runs on the host. */
export function containerOf(resources: Resources, task: TaskRecord): ContainerSettings | undefined {
  const workflows = governingWorkflows(resources, task);
  const settings = chosenSettings(resources.config().container, workflows);
  if (!settings || Deno.build.os !== "windows") return settings;
  throw new ContainerError("container.image is set, but a Windows daemon cannot run containers.");
}

/** Where the task's processes run: in its own worktree, or in the scratch one that is given. */
export async function taskWorkplace(
  services: Services,
  task: TaskRecord,
  options: { signal?: AbortSignal; create?: boolean; waits?: boolean },
  workspace = task.workspace,
): Promise<Workplace> {
  const workplace = await workplaceOf(services, workspace, containerOf(services, task), options);
  const workflows = governingWorkflows(services, task);
  return { ...workplace, sandbox: () => sandboxSettings(services, workflows) };
}

/**
 * A task has one container, so the block of a workflow that it includes or runs as a lane cannot
 * apply. Gives a warning, but refuses to put on the host what asked for an image, unless `governing`
 * chose the host in so many words.
 */
export function vetBorrowed(
  configured: ContainerSettings,
  governing: readonly Workflow[],
  borrowed: Workflow,
): string[] {
  const { name, defaults: { container: asked } } = borrowed;
  const owner = governing.at(-1)!.name;
  const settings = containerSettings(configured, governing);
  const isChosen = governing.some(({ defaults }) => defaults.container?.image !== undefined);
  if (!settings && !isChosen && asked?.image?.trim()) {
    const message = `workflow "${name}" asks for the image "${asked.image}", ` +
      `but its steps would run on the host as part of "${owner}"`;
    throw invalid(message, {
      hint: `Set defaults.container.image in "${owner}": to that image, or to "" for the host.`,
    });
  }
  const wanted = containerSettings(configured, [...governing, borrowed]);
  if (isDeepStrictEqual(wanted, settings)) return [];
  return [`defaults.container of "${name}" is ignored: its steps run where "${owner}" does`];
}

/** Why this expanded workflow cannot run in a container, whatever the runtime says. */
export function containerRefusal(
  workflow: Workflow,
  { network, runtime }: ContainerSettings,
  { os, wireSteps }: { os: string; wireSteps: boolean },
): string | undefined {
  if (os === "windows") {
    return "container.image is set, but a Windows daemon cannot run containers. " +
      "Run vincent under WSL, or clear the setting to run on the host.";
  }
  if (!network && runtime === KUBERNETES) return NETWORK_STAYS;
  if (!network && wireSteps && agentSteps(workflow).length > 0) {
    return "container.network is false, so an agent step could not reach the MCP endpoint that " +
      "mcp.wire_steps gives it. Turn container.network on, or mcp.wire_steps off.";
  }
  for (const { step } of allSteps(workflow.steps)) {
    if (step.type !== "command" || step.where === "host" || (step.shell ?? "sh") === "sh") continue;
    return `step "${step.id}" asks for ${step.shell}, but commands in a container run in sh. ` +
      'Remove its shell, or set defaults.container.image to "" to run on the host.';
  }
}

/** Refuses work that its container could not run. `task` is given for a follow-up or a repair. */
export async function vetContainer(
  resources: Resources,
  workflow: Workflow,
  task?: TaskRecord,
): Promise<ContainerSettings | undefined> {
  const { container, kubernetes, mcp } = resources.config();
  try {
    const earlier = task ? governingWorkflows(resources, task) : [];
    const settings = chosenSettings(container, [...earlier, workflow]);
    if (!settings) return undefined;
    const facts = { os: Deno.build.os, wireSteps: mcp.wire_steps };
    const refusal = containerRefusal(workflow, settings, facts);
    if (refusal) throw invalid(refusal);
    if (settings.runtime === KUBERNETES) {
      readTemplate(resources.dirs, kubernetes);
      await new Kubectl(kubernetes).probe();
    } else await new Runtime(settings.runtime).probe();
    return settings;
  } catch (cause) {
    throw cause instanceof ContainerError
      ? invalid(cause.message, { cause, field: "runtime" })
      : cause;
  }
}

export function hasHostSteps({ steps }: Workflow): boolean {
  return allSteps(steps).some(({ step }) => step.type === "command" && step.where === "host");
}

/** Whether all that the task runs is in a container or a pod. */
export function isWhollyContained(resources: Resources, task: TaskRecord): boolean {
  const { store } = resources;
  const own = [store.tasks.snapshot(task.id), openRound(task)?.snapshot]
    .flatMap((source) => source && readSnapshot(source).workflow || []);
  return !!containerOf(resources, task) && !own.some(hasHostSteps);
}

/** The runtime and image in a request, where a blank value is none. A runtime is any program. */
export function containerOverride(
  request: { runtime?: string; image?: string },
  caller: Caller | undefined,
): TaskRecord["container_override"] {
  const [runtime, image] = [request.runtime?.trim(), request.image?.trim()];
  if (!runtime && !image) return null;
  if (caller) {
    throw new VincentError("person_required", "an agent cannot choose a runtime or an image");
  }
  if (/\s/.test(runtime ?? "")) {
    throw invalid("runtime must be kubernetes, or one program such as docker or podman", {
      field: "runtime",
    });
  }
  return { ...runtime && { runtime }, ...image && { image } };
}

/** Lays a task's own runtime and image over its workflow's. */
export function withOverride(
  configured: ContainerSettings,
  workflow: Workflow,
  override: TaskRecord["container_override"],
): Workflow {
  if (!override) return workflow;
  const container = { ...workflow.defaults.container, ...override };
  const placed = { ...workflow, defaults: { ...workflow.defaults, container } };
  if (containerSettings(configured, [placed])) return placed;
  throw invalid(`the runtime ${override.runtime} needs an image`, {
    field: "image",
    hint: "Give one with --image, or set container.image.",
  });
}

/** Work that an agent in a container asks for must not be its way out. */
export function assertContainedLike(
  caller: Caller | undefined,
  workflow: Workflow,
  settings: ContainerSettings | undefined,
) {
  if (!caller?.contained || (settings && !hasHostSteps(workflow))) return;
  throw new VincentError(
    "person_required",
    "an agent in a container cannot start work on the host",
    {
      hint: "Choose a workflow that has an image and no `where: host`, or leave it to the user.",
    },
  );
}

import type { SandboxSettings } from "../../workflow/sandbox.ts";
import type { Logger } from "../../base/logger.ts";
import { dirsEnvironment, paths } from "../../config/dirs.ts";
import { childEnvironment, withFirstOnPath } from "../../config/environment.ts";
import { statOf } from "../../disk/lookup.ts";
import { projectMissing } from "../../git/errors.ts";
import { gitDirOf } from "../../git/progress.ts";
import { assertPresent } from "../../git/status.ts";
import { ContainerPlace } from "../../process/container/place.ts";
import { ContainerError, type Found, Runtime } from "../../process/container/runtime.ts";
import { HOST_PLACE, type Place } from "../../process/place.ts";
import type { Workspace } from "../../store/workspaces.ts";
import { repoOf, type WorkspaceServices, workspaceVariables } from "../workspace.ts";
import { containerEnvironment, type ContainerSettings } from "./blueprint.ts";
import { provideContainer, removeContainer, runningContainer } from "./container.ts";
import { KUBERNETES } from "../../process/cluster/kubectl.ts";
import { PodPlace } from "../../process/cluster/place.ts";
import type { WorkspacePod } from "../cluster/pods.ts";

type Environment = Record<string, string>;

/** Where a workspace's processes run. Disposal removes the container of a scratch one. */
export interface Workplace extends AsyncDisposable {
  workspace: Workspace;
  /** Set for a pod too. */
  container?: Pick<Found, "id" | "gateway">;
  /** Set if it is a pod, which shares no files with the host and cannot reach the daemon. */
  pod?: {
    /** Has a file or folder of ours be there at the path `to`, from the next program on. */
    carry(from: string, to: string): void;
    /** What its programs have without being given it. */
    variables: Record<string, string>;
  };
  /** Why its container can run nothing any more, if that is so. */
  outage?(signal: AbortSignal): Promise<string | undefined>;
  /** What the settings and its task's workflows ask for now. A container has no use for it. */
  sandbox(): SandboxSettings;
  /** For the processes of one run, which `key` names in a container. */
  place(key: string, onStatus?: (message: string) => void): Place;
  /** The whole environment of a process that has these variables of its own. */
  environment(own: Environment): Environment;
}

interface Options {
  signal?: AbortSignal;
  /** False to fail if the container is gone, rather than make another. */
  create?: boolean;
  /** False to throw `ClusterBusy`, rather than wait for room. */
  waits?: boolean;
}

/** The logs that have been told, which is once for each run of the daemon. */
const toldOfInherit = new WeakSet<Logger>();

/**
 * With `settings` a container, and it throws `ContainerError` rather than give the host instead. The
 * worktree must exist.
 */
export async function workplaceOf(
  services: WorkspaceServices,
  workspace: Workspace,
  settings: ContainerSettings | undefined,
  { signal, create = true, waits }: Options = {},
): Promise<Workplace> {
  if (settings?.runtime === KUBERNETES) {
    await assertPresent(services.git.at(workspace.path));
    const { container } = services.store.workspaces.get(workspace.id)!;
    if (container && !container.pod) await removeContainer(services, workspace);
    const request = { signal, waits, replaces: create };
    return inPod(
      services,
      workspace,
      await services.pods.provide(workspace, settings.image, request),
    );
  }
  if (create) await services.pods.remove(workspace);
  if (!settings) return hostWorkplace(services, workspace);
  if (!create) {
    const found = await runningContainer(services, workspace);
    if (found) {
      return contained(services, workspace, { ...settings, runtime: found.runtime }, found);
    }
    throw new ContainerError(
      `The container of task ${workspace.task_id} is gone. ` +
        "A retry or follow-up of the task makes a new one.",
    );
  }
  const project = repoOf(services, workspace).path;
  const work = services.git.at(workspace.path);
  // A runtime would make a missing directory, as root, and hide that the work is gone.
  if (!statOf(project)) throw projectMissing(project);
  if (!statOf(work.path)) await assertPresent(work);
  const checkout = { project, work: work.path, gitDir: await gitDirOf(work) };
  const found = await provideContainer(services, workspace, { settings, checkout, signal });
  return contained(services, workspace, settings, found);
}

/** Before a worktree is made: fails early, and drops a container that mounts an earlier one. */
export async function prepareWorkplace(
  services: WorkspaceServices,
  workspace: Workspace,
  settings: ContainerSettings | undefined,
  signal: AbortSignal,
): Promise<void> {
  await removeContainer(services, workspace);
  if (!settings || settings.runtime === KUBERNETES) return;
  const runtime = new Runtime(settings.runtime, signal);
  await runtime.probe();
  await runtime.provideImage(settings.image);
}

/** Ends what a crash left of one run in the workspace's container, which stays up. */
export async function endOrphanInContainer(
  services: WorkspaceServices,
  workspace: Workspace,
  { key, marker }: { key: string; marker: string },
): Promise<void> {
  const { log } = services;
  const found = await runningContainer(services, workspace).catch((error: ContainerError) => {
    log.warn("cannot end a process in a container", { key, error: error.message });
  });
  if (!found) return;
  const runtime = new Runtime(found.runtime);
  await new ContainerPlace({ runtime, id: found.id, key, unset: [], log }).endLeftovers(marker);
}

export function hostWorkplace(
  { config, environments, dirs, store }: WorkspaceServices,
  workspace: Workspace,
): Workplace {
  return {
    workspace,
    sandbox: () => config().sandbox,
    place: () => HOST_PLACE,
    environment(own) {
      const env: Environment = {
        ...childEnvironment(config().environment, environments.of(workspace)),
        // So that `vincent status` finds this daemon, whatever the process inherits.
        ...dirsEnvironment(dirs),
        ...workspaceVariables(store, workspace),
        ...own,
      };
      return withFirstOnPath(env, paths(dirs).bin);
    },
    async [Symbol.asyncDispose]() {},
  };
}

function inPod(
  { config, pods, store }: WorkspaceServices,
  workspace: Workspace,
  { pod, mirror }: WorkspacePod,
): Workplace {
  return {
    workspace,
    container: { id: pod.name },
    pod: { carry: (from, to) => mirror.carry(from, to), variables: mirror.variables },
    sandbox: () => config().sandbox,
    place: (_key, onStatus) =>
      new PodPlace({ pod, files: mirror, unset: config().environment.unset, onStatus }),
    environment: (own) => ({
      ...config().environment.set,
      ...workspaceVariables(store, workspace),
      ...own,
    }),
    async [Symbol.asyncDispose]() {
      if (workspace.kind === "scratch") await pods.remove(workspace);
    },
  };
}

function contained(
  services: WorkspaceServices,
  workspace: Workspace,
  settings: ContainerSettings,
  container: Found,
): Workplace {
  const { config, log, store } = services;
  if (config().environment.inherit === "all" && !toldOfInherit.has(log)) {
    toldOfInherit.add(log);
    log.info("environment.inherit: all is read as none in containers; list the names to pass");
  }
  const { id } = container;
  const runtime = new Runtime(settings.runtime);
  return {
    workspace,
    container,
    sandbox: () => config().sandbox,
    outage: (signal) => new Runtime(settings.runtime, signal).outage(id),
    place: (key) =>
      new ContainerPlace({ runtime, id, key, unset: config().environment.unset, log }),
    environment: (own) => ({
      ...containerEnvironment(config().environment, settings, services.environments.of(workspace)),
      ...workspaceVariables(store, workspace),
      ...own,
    }),
    async [Symbol.asyncDispose]() {
      if (workspace.kind === "scratch") await removeContainer(services, workspace);
    },
  };
}

// Making and removing a workspace's container. The workspace names the runtime before one is made,
// so it can be removed whatever the settings say by then.
import { messageOf } from "../../base/errors.ts";
import { sha256 } from "../../disk/sha256.ts";
import { ContainerError, type Found, Runtime } from "../../process/container/runtime.ts";
import type { Workspace } from "../../store/workspaces.ts";
import type { WorkspaceServices } from "../workspace.ts";
import {
  blueprintFor,
  type Checkout,
  containerName,
  type ContainerSettings,
  isOwnedBy,
  type Labelled,
} from "./blueprint.ts";

type Services = Pick<WorkspaceServices, "store" | "log" | "dirs" | "pods">;

interface Order {
  settings: ContainerSettings;
  checkout: Checkout;
  signal?: AbortSignal;
}

/** The running container, unless it was made from other settings; else a new one. */
export async function provideContainer(
  services: Services,
  workspace: Workspace,
  { settings, checkout, signal }: Order,
): Promise<Found> {
  const { store: { workspaces }, log } = services;
  const runtime = new Runtime(settings.runtime, signal);
  const name = containerName(workspace);
  const recipe = sha256(JSON.stringify([settings, checkout]));
  const known = workspaces.get(workspace.id)?.container;
  const owner = ownerOf(services, workspace);

  if (known?.recipe === recipe) {
    const found = await runtime.find(name).catch(() => undefined);
    if (found?.running && isOwnedBy(owner, found.labels)) return found;
  }
  await runtime.probe();
  await runtime.provideImage(settings.image);
  if (known?.runtime !== settings.runtime) await removeContainer(services, workspace);
  const stale = await runtime.find(name);
  if (stale && !isOwnedBy(owner, stale.labels)) {
    throw new ContainerError(
      `A container called ${name} exists, and is not this task's. Another installation of ` +
        `vincent may own it. Move it aside: ${settings.runtime} rename ${name} NEW-NAME`,
    );
  }
  workspaces.update(workspace.id, { container: { runtime: runtime.program } });
  if (stale) await runtime.remove(stale.id);
  const host = { home: runtime.env.HOME, realPath };
  const created = await runtime.create(blueprintFor({ name, owner, checkout }, settings, host));
  workspaces.update(workspace.id, { container: { runtime: runtime.program, recipe } });
  log.info("created a container", { task: owner.taskId, name, image: settings.image });
  return created;
}

/** The workspace's container, if it has one that is running. */
export async function runningContainer(services: Services, workspace: Workspace) {
  const known = services.store.workspaces.get(workspace.id)?.container;
  if (!known || known.pod) return undefined;
  const found = await new Runtime(known.runtime).find(containerName(workspace));
  const isUsable = found?.running && isOwnedBy(ownerOf(services, workspace), found.labels);
  return isUsable ? { ...found, runtime: known.runtime } : undefined;
}

/** Only one that has the task's label. A failure is logged, and what survives is never used again. */
export async function removeContainer(services: Services, workspace: Workspace): Promise<void> {
  const { store: { workspaces }, log } = services;
  // The row is gone already when a project is removed.
  const known = (workspaces.get(workspace.id) ?? workspace).container;
  if (!known) return;
  if (known.pod) return await services.pods.remove(workspace);
  const runtime = new Runtime(known.runtime);
  workspaces.update(workspace.id, { container: { runtime: known.runtime } });
  try {
    const found = await runtime.find(containerName(workspace));
    const isOurs = found && isOwnedBy(ownerOf(services, workspace), found.labels);
    if (isOurs) await runtime.remove(found.id);
    workspaces.update(workspace.id, { container: null });
  } catch (error) {
    log.warn("cannot remove a container", { task: workspace.task_id, error: messageOf(error) });
  }
}

function ownerOf({ dirs }: Services, { task_id }: Workspace): Labelled {
  return { taskId: task_id!, dataDir: realPath(dirs.data) ?? dirs.data };
}

function realPath(path: string): string | undefined {
  try {
    return Deno.realPathSync(path);
  } catch {
    return undefined;
  }
}

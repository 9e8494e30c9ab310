import { basename, dirname, join } from "node:path";
import { childEnvironment } from "../../config/environment.ts";
import type { Config } from "../../config/settings.ts";
import type { Bind, Blueprint } from "../../process/container/argv.ts";
import type { Workspace } from "../../store/workspaces.ts";

export type ContainerSettings = Config["container"];

const HOME = "/vincent-home";
const AGENT_DIRECTORIES = [".claude", ".codex", ".cursor"];
const TASK_LABEL = "com.vincent.task";
/** Two installations on one machine each have a task 1. */
const DATA_LABEL = "com.vincent.data";

export interface Labelled {
  taskId: number;
  dataDir: string;
}

interface Host {
  home?: string;
  /** Without symbolic links; nothing if it does not exist. */
  realPath(path: string): string | undefined;
}

/** A task's own container, or the short-lived one for work outside its worktree. */
export function containerName({ task_id, kind }: Pick<Workspace, "task_id" | "kind">): string {
  return `vincent-task-${task_id}${kind === "scratch" ? "-aside" : ""}`;
}

export function isOwnedBy({ taskId, dataDir }: Labelled, labels: Record<string, string>): boolean {
  return labels[TASK_LABEL] === String(taskId) && (labels[DATA_LABEL] ?? dataDir) === dataDir;
}

export interface Checkout {
  project: string;
  /** Where the work is done. */
  work: string;
  /** Git's own files for `work`. */
  gitDir: string;
}

export function blueprintFor(
  { name, owner, checkout }: { name: string; owner: Labelled; checkout: Checkout },
  { image, network, mount_agent_config, extra_mounts }: ContainerSettings,
  { home, realPath }: Host,
): Blueprint {
  const logins = (mount_agent_config && home ? AGENT_DIRECTORIES : []).flatMap((directory) => {
    const real = realPath(join(home!, directory));
    return real ? [{ from: real, to: `${HOME}/${directory}` }] : [];
  });
  return {
    name,
    image,
    labels: { [TASK_LABEL]: String(owner.taskId), [DATA_LABEL]: owner.dataDir },
    network,
    tmpfs: mount_agent_config ? [HOME] : [],
    binds: [...checkoutBinds(checkout, realPath), ...logins],
    volumes: [...new Set(extra_mounts)],
  };
}

/** Everything appears at its own path, since git's pointers are absolute. */
function checkoutBinds({ project, work, gitDir }: Checkout, realPath: Host["realPath"]): Bind[] {
  const inPlace = (path: string, readOnly = false): Bind[] => {
    const from = realPath(path) ?? path;
    return [...new Set([from, path])].map((to) => ({ from, to, readOnly }));
  };
  const binds = [...inPlace(project), ...inPlace(work)];
  const register = dirname(gitDir);
  if (basename(register) !== "worktrees") return binds;
  // A submodule's repository, for one, lies outside its checkout.
  const repository = dirname(register);
  const isOutside = !repository.startsWith(`${realPath(project) ?? project}/`);
  return [
    ...binds,
    ...isOutside ? inPlace(repository) : [],
    // From inside, every other worktree seems to be gone, and a prune or gc would unregister it.
    ...inPlace(register, true),
    ...inPlace(gitDir),
  ];
}

/** What goes on top of the image's environment. The host's is inherited only by name. */
export function containerEnvironment(
  policy: Config["environment"],
  { mount_agent_config }: ContainerSettings,
  own: Record<string, string>,
): Record<string, string> {
  const inherit = typeof policy.inherit === "string" ? [] : policy.inherit;
  const decidesHome = [...inherit, ...policy.unset, ...Object.keys(policy.set)].includes("HOME");
  return {
    ...mount_agent_config && !decidesHome && { HOME },
    ...childEnvironment({ ...policy, inherit }, own),
  };
}

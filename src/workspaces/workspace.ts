import type { Environments } from "./environment/environments.ts";
import { KeyedLock } from "../base/lock.ts";
import type { Logger } from "../base/logger.ts";
import type { Dirs } from "../config/dirs.ts";
import type { Config } from "../config/settings.ts";
import { Git, Repo } from "../git/git.ts";
import type { Store } from "../store/store.ts";
import type { Workspace } from "../store/workspaces.ts";
import type { Pods } from "./cluster/pods.ts";
import type { Trash } from "./trash.ts";

/** What a workspace's life takes. */
export interface WorkspaceServices {
  dirs: Dirs;
  /** The settings in force, to be read at the moment of use. */
  config(): Config;
  /** The daemon's environment under the `environment` setting. */
  environment(): Record<string, string>;
  environments: Environments;
  log: Logger;
  store: Store;
  git: Git;
  pods: Pods;
  trash: Trash;
  /** By project id. Git cannot add or remove two worktrees of one repository at once. */
  repoLock: KeyedLock<number>;
}

/** The name of a chat's worktree, and of the folder of its transcripts. */
export function chatFolder(chatId: number): string {
  return `chat-${chatId}`;
}

export function chatIdOf(folder: string): number | undefined {
  const [, id] = /^chat-([1-9]\d{0,8})$/.exec(folder) ?? [];
  return id === undefined ? undefined : Number(id);
}

/** The registered checkout that a workspace is a worktree of, with git in the workspace's environment. */
export function repoOf(
  { store, git }: Pick<WorkspaceServices, "store" | "git">,
  { project_id, path }: Workspace,
): Repo {
  return git.asIn(path).at(store.projects.get(project_id)!.path);
}

/** Gives `to`, which has not been made, the worktree of `from` as it is. That keeps only its names. */
export function handOver(store: Store, from: Workspace, to: Workspace): void {
  const { state, folder, base_sha, base_refresh, port } = store.workspaces.get(from.id)!;
  store.workspaces.update(from.id, { state: "absent", port: null });
  store.workspaces.update(to.id, { state, folder, base_sha, base_refresh, port });
}

/** The variables that describe a workspace to its processes. */
export function workspaceVariables(store: Store, { id }: Workspace): Record<string, string> {
  const { project_id, path, branch, base_branch, port } = store.workspaces.get(id)!;
  const project = store.projects.get(project_id)!;
  return {
    VINCENT_PROJECT_NAME: project.name,
    VINCENT_PROJECT_PATH: project.path,
    VINCENT_WORKTREE: path,
    VINCENT_BRANCH: branch,
    VINCENT_BASE_BRANCH: base_branch,
    ...port !== null && { VINCENT_PORT: String(port) },
  };
}

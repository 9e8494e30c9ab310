// Where worktrees go. A root is a folder that holds `worktrees/` and `landings/`: the data directory,
// or one of this installation's own in `worktree_dir`. A worktree stays in the root it was made in.
import { basename, join, resolve } from "node:path";
import { messageOf } from "../base/errors.ts";
import { type Dirs, paths } from "../config/dirs.ts";
import type { Config } from "../config/settings.ts";
import { unlessNotFound } from "../disk/absent.ts";
import { sha256 } from "../disk/sha256.ts";
import { RepositoryError } from "../git/errors.ts";
import { isWithin } from "../git/registrations.ts";
import type { Store } from "../store/store.ts";
import type { Workspace } from "../store/workspaces.ts";

interface Known {
  store: Store;
  dirs: Dirs;
}

type Services = Known & { config(): Config };

const AREAS = ["worktrees", "landings"] as const;
const ROOTS_NOTE = "worktree_roots";
const IN_ROOT = /(worktrees|landings)\/(chat-)?\d+(\/[^/]+)?$/;

export const ROOT_NAME = /^vincent-[\da-f]{8}$/;

/** Where the next worktree goes. */
export function currentRoot(dirs: Dirs, { worktree_dir }: Pick<Config, "worktree_dir">): string {
  const parent = worktree_dir || unspacedParent(dirs);
  if (!parent || isWithin(dirs.data, parent)) return dirs.data;
  return join(parent, rootName(dirs));
}

/** Every root that has been used, the data directory first. */
export function knownRoots({ store, dirs }: Known): string[] {
  return [dirs.data, ...JSON.parse(store.note(ROOTS_NOTE) ?? "[]")];
}

/** The folders that directly hold worktrees, of one kind or of both. */
export function worktreeAreas(known: Known, area?: typeof AREAS[number]): string[] {
  return knownRoots(known).flatMap((root) => (area ? [area] : AREAS).map((to) => join(root, to)));
}

/** The one of those that holds `path`. For a path in none, it is that of the data directory. */
export function areaOf(known: Known, path: string): string {
  return worktreeAreas(known).find((area) => isWithin(area, path)) ?? paths(known.dirs).worktrees;
}

/** Makes the current root, for a worktree of this project, and gives it. */
export function provideRoot(services: Services, projectId: number): string {
  const { store, dirs, config } = services;
  const root = currentRoot(dirs, config());
  if (root === dirs.data) return root;
  const unfit = (why: string) =>
    new RepositoryError(
      "git_error",
      `Cannot keep worktrees in ${root}: ${why}`,
      "Choose another folder with `vincent config set worktree_dir DIR`, then try again",
    );
  const checkout = store.projects.get(projectId)!.path;
  if (config().worktree_dir && isWithin(checkout, root)) {
    throw unfit("that is inside the project's own checkout");
  }
  try {
    for (const area of AREAS) Deno.mkdirSync(join(root, area), { recursive: true, mode: 0o700 });
  } catch (error) {
    throw unfit(messageOf(error));
  }
  remember(services, root);
  return root;
}

/** What to store for `folder` in `root`. In the data directory it is relative, and moves with that. */
export function folderIn({ dirs }: Known, root: string, folder: string): string {
  return root === dirs.data ? withinRoot(folder) : `${root}/${withinRoot(folder)}`;
}

/** A stored folder without its root: `worktrees/7`, or `worktrees/chat-2/api`. */
export function withinRoot(folder: string): string {
  return IN_ROOT.exec(folder)?.[0] ?? folder;
}

/** Gives a workspace that has no files its place in the current root. */
export function placeAnew(services: Services, workspace: Workspace): Workspace {
  const folder = folderIn(services, provideRoot(services, workspace.project_id), workspace.folder);
  if (folder === workspace.folder) return workspace;
  return {
    ...workspace,
    folder,
    path: services.store.workspaces.update(workspace.id, { folder })!.path,
  };
}

/** For a restored database. The worktrees of the installation that wrote it may be in use by that. */
export function adoptRoots(services: Services): void {
  const { store, dirs, config } = services;
  const current = currentRoot(dirs, config());
  if (current !== dirs.data) remember(services, current);
  for (const { id, folder } of store.workspaces.onDisk()) {
    const root = resolve(dirs.data, folder.slice(0, -withinRoot(folder).length));
    if (root === dirs.data) continue;
    if (basename(root) === rootName(dirs)) remember(services, root);
    else store.workspaces.update(id, { folder: folderIn(services, current, folder) });
  }
}

function remember(known: Known, root: string): void {
  const [, ...others] = knownRoots(known);
  if (!others.includes(root)) known.store.saveNote(ROOTS_NOTE, JSON.stringify([...others, root]));
}

/** Named after the data directory, since gc clears it out and two installations each have a task 1. */
function rootName({ data }: Dirs): string {
  return `vincent-${sha256(unlessNotFound(() => Deno.realPathSync(data)) ?? data).slice(0, 8)}`;
}

/**
 * A space, as in macOS's `Application Support`, breaks Makefiles and node-gyp. A data directory
 * outside the home was put there by its user, perhaps for the room on that disk.
 */
function unspacedParent({ data }: Dirs): string | undefined {
  const home = Deno.env.get("HOME");
  const helps = home && /\s/.test(data) && isWithin(home, data) && !/\s/.test(home);
  return helps ? join(home, ".local", "share") : undefined;
}

import { basename, join } from "node:path";
import { paths } from "../../config/dirs.ts";
import type { Orphan, Orphans } from "../../contract/maintenance/gc.ts";
import { entryAt } from "../../disk/lookup.ts";
import { namesIn } from "../../disk/tree.ts";
import type { Resources } from "../../engine/services.ts";
import type { Store } from "../../store/store.ts";
import { madePath } from "../../store/workspaces.ts";
import { ROOT_NAME, withinRoot, worktreeAreas } from "../../workspaces/roots.ts";
import { chatFolder } from "../../workspaces/workspace.ts";

export type Stray = Pick<Orphan, "path" | "kind" | "task_id">;

/** The entries of the folders of worktrees and transcripts that no task or chat accounts for, by name alone. */
export async function findOrphans({ dirs, store }: Resources): Promise<Stray[]> {
  const areas = worktreeAreas({ store, dirs }, "worktrees");
  // Files first: a task claims its place before it makes anything there.
  const trees = (await Promise.all(areas.map((area) => entries(area, "worktree")))).flat();
  const records = await entries(paths(dirs).transcripts, "transcript");
  return [...strayWorktrees(store, trees), ...strayTranscripts(store, records)];
}

/** The tasks and chats whose recorded worktree is gone. */
export async function findMismatches({ store }: Resources) {
  const mismatches: Orphans["mismatches"] = [];
  const chat_mismatches: Orphans["chat_mismatches"] = [];
  for (const workspace of store.workspaces.onDisk()) {
    const { kind, task_id, chat_id, path } = workspace;
    if (kind === "scratch" || !madePath(workspace) || await entryAt(path)) continue;
    const task = task_id !== null && store.tasks.get(task_id);
    if (task) mismatches.push({ task_id, path, state: task.state });
    if (chat_id !== null) chat_mismatches.push({ chat_id, path });
  }
  return { mismatches, chat_mismatches };
}

async function entries(root: string, kind: Stray["kind"]): Promise<Stray[]> {
  return (await namesIn(root)).map((name) => ({
    path: join(root, name),
    kind,
    task_id: /^\d{1,15}$/.test(name) ? Number(name) : null,
  }));
}

function strayWorktrees({ workspaces }: Store, found: Stray[]): Stray[] {
  if (found.length === 0) return [];
  // In whichever root, since a link can make two of them the same folder.
  const owned = workspaces.folders().map((folder) => withinRoot(folder).split("/")[1]!);
  return without(found, owned).filter(({ path }) => !ROOT_NAME.test(basename(path)));
}

function strayTranscripts({ tasks, chats }: Store, found: Stray[]): Stray[] {
  const ofTasks = tasks.existing(taskIds(found)).map(String);
  return without(found, [...ofTasks, ...chats.ids().map(chatFolder)]);
}

function taskIds(found: Stray[]): number[] {
  return found.flatMap(({ task_id }) => task_id ?? []);
}

function without(found: Stray[], names: string[]): Stray[] {
  const owned = new Set(names);
  return found.filter(({ path }) => !owned.has(basename(path)));
}

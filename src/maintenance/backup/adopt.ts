import { join } from "node:path";
import { holdDelegation } from "../../chats/delegation/report.ts";
import { type Dirs, paths } from "../../config/dirs.ts";
import { entriesIn } from "../../disk/lookup.ts";
import { requeue } from "../../engine/recovery.ts";
import type { Resources } from "../../engine/services.ts";
import { isParentDue } from "../../engine/scheduler.ts";
import { transition } from "../../engine/transition.ts";
import { releaseAll } from "../../shipping/land/claim.ts";
import type { Store } from "../../store/store.ts";
import { adoptRoots, currentRoot } from "../../workspaces/roots.ts";
import { chatIdOf } from "../../workspaces/workspace.ts";
import { COPY_NOTE, TRANSCRIPTS } from "./format.ts";

/**
 * Makes a database that came out of an archive this installation's own; any other is left alone.
 * It must precede crash recovery: the daemon that wrote it may be alive on this very machine, and
 * the processes and files that it names are then that daemon's.
 */
export async function adoptRestoredDatabase(resources: Resources): Promise<void> {
  const { store, dirs, log } = resources;
  const taken = store.note(COPY_NOTE);
  if (!taken) return;
  await setStraysAside(store, dirs);
  const names = await namesOnDisk(resources);
  const paused = store.transaction(() => {
    store.dropNotes();
    adoptRoots(resources);
    skipIdsOf(store, names);
    const paused = holdTasks(store);
    releaseAll(store);
    store.runs.forgetProcesses();
    // Recovery would clear these away, and their worktrees and branches may be in use by now.
    for (const { id } of store.chats.halfMade()) store.chats.delete(id);
    holdDelegation(store);
    return paused;
  });
  log.info("started from a backup", { taken });
  if (paused.length === 0) return;
  log.warn("paused the tasks that the backup caught at work; resume those still wanted", {
    tasks: paused.join(),
  });
}

/** One that takes a deleted database's place must not add to that one's transcripts and worktrees. */
export async function adoptNewDatabase(resources: Resources): Promise<void> {
  const { store } = resources;
  if (store.projects.lastId() > 0) return;
  const names = await namesOnDisk(resources);
  store.transaction(() => skipIdsOf(store, names));
}

function skipIdsOf({ tasks, chats }: Store, names: string[]): void {
  tasks.skipPast(highest(names, (name) => /^\d{1,9}$/.test(name) ? Number(name) : 0));
  chats.skipPast(highest(names, (name) => chatIdOf(name) ?? 0));
}

/** They may have finished since the backup, and running them again would spend and push again. */
function holdTasks(store: Store): number[] {
  for (const state of ["running", "awaiting_input"] as const) {
    for (const task of store.tasks.inState(state)) requeue(store, task);
  }
  for (const parent of store.tasks.inState("awaiting_children")) {
    if (isParentDue(store, parent)) transition(store, parent, "queued");
  }
  return store.tasks.inState("queued").map((task) => transition(store, task, "paused").id);
}

/**
 * Tasks and chats made after the backup have left worktrees and branches under their ids, and
 * transcripts that the restore moved aside. A new one with such an id would run into them.
 */
async function namesOnDisk({ dirs, config }: Resources): Promise<string[]> {
  const transcripts = (await entriesIn(dirs.data))
    .filter(({ name }) => name.startsWith(TRANSCRIPTS))
    .map(({ name }) => join(dirs.data, name));
  const worktrees = [dirs.data, currentRoot(dirs, config())].map((root) => join(root, "worktrees"));
  const entries = await Promise.all([...worktrees, ...transcripts].map(entriesIn));
  return entries.flat().map(({ name }) => name);
}

function highest(names: string[], idOf: (name: string) => number): number {
  return names.reduce((last, name) => Math.max(last, idOf(name)), 0);
}

/**
 * An attempt that began after the database was copied left a file but no row, and the next attempt
 * to be given its name would add to it.
 */
async function setStraysAside(store: Store, dirs: Dirs): Promise<void> {
  const known = new Set(store.runs.transcripts());
  const root = paths(dirs).transcripts;
  for (const folder of await entriesIn(root)) {
    if (!chatIdOf(folder.name) && !/^\d+$/.test(folder.name)) continue;
    for (const { name } of await entriesIn(join(root, folder.name))) {
      const path = join(root, folder.name, name);
      const isAttempt = /^\d.*\.jsonl$/.test(name);
      if (isAttempt && !known.has(`${folder.name}/${name}`)) {
        await Deno.rename(path, `${path}.stray`);
      }
    }
  }
}

import { dirname, join } from "node:path";
import { conflict, messageOf } from "../../base/errors.ts";
import { unlessAbsent } from "../../disk/absent.ts";
import { entriesIn } from "../../disk/lookup.ts";
import { surplus, timeIn } from "./timing.ts";

interface Shelved {
  path: string;
  takenAt: number;
}

/** The regular files in `directory` that have a timestamped archive's name, newest first. */
export async function listArchives(directory: string): Promise<Shelved[]> {
  const entries = await entriesIn(directory);
  return entries.flatMap(({ name, isFile }) => {
    const takenAt = isFile ? timeIn(name) : undefined;
    return takenAt === undefined ? [] : [{ path: join(directory, name), takenAt }];
  }).sort((a, b) => b.takenAt - a.takenAt);
}

/** Leaves `keep` archives beside the `fresh` one, counting it. One failure stops no other. */
export async function pruneArchives(fresh: string, keep: number): Promise<void> {
  const paths = (await listArchives(dirname(fresh))).map(({ path }) => path);
  const faults: string[] = [];
  for (const path of surplus(paths, keep, fresh)) {
    await unlessAbsent(Deno.remove(path)).catch((error) => faults.push(messageOf(error)));
  }
  if (faults.length > 0) throw conflict(`cannot delete an old backup: ${faults.join("; ")}`);
}

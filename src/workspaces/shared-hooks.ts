// An installer such as lefthook's or pre-commit's writes its own absolute path into the hooks that the
// user's checkout shares. Run in a worktree, it would have the user's commits run that worktree's
// code, and fail once it is gone. They refuse to install under another `core.hooksPath`, so the
// user's hooks are remembered before each run, and what points into a worktree is put back after it.
import { dirname, isAbsolute, join, resolve, sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "../base/errors.ts";
import { KeyedLock } from "../base/lock.ts";
import { paths } from "../config/dirs.ts";
import { entryAt, statOf, textAt } from "../disk/lookup.ts";
import { writeAtomically } from "../disk/write.ts";
import type { Repo } from "../git/git.ts";
import { type Hooks, putHook, putHooksPath, readHooks, textOfHook } from "../git/hook-files.ts";
import { worktreeAreas } from "./roots.ts";
import type { WorkspaceServices } from "./workspace.ts";

/** A file that is younger may be one that an installer is still writing. */
const SETTLED_MS = 5_000;

/** Both by project. */
const looking = new KeyedLock<number>();
const liveRuns = new Map<number, number>();

/** For as long as a run lasts. Neither this nor its disposal throws. */
export async function guardHooks(
  services: WorkspaceServices,
  projectId: number,
): Promise<AsyncDisposable> {
  const count = (more: number) => liveRuns.set(projectId, (liveRuns.get(projectId) ?? 0) + more);
  await repairHooks(services, projectId);
  count(+1);
  return { [Symbol.asyncDispose]: () => repairHooks(services, projectId).finally(() => count(-1)) };
}

/** Puts back what has come to point into a worktree of ours, and remembers the rest as the user's. */
export function repairHooks(services: WorkspaceServices, projectId: number): Promise<void> {
  return looking.run(projectId, () => repair(services, projectId)).catch((error) => {
    services.log.warn("cannot check the repository's hooks", {
      project: projectId,
      error: messageOf(error),
    });
  });
}

async function repair(services: WorkspaceServices, projectId: number): Promise<void> {
  const project = services.store.projects.get(projectId);
  const repo = project && services.git.at(project.path);
  if (!repo || !await repo.exists()) return;
  const record = hooksRecordOf(services, projectId);
  const [found, stored] = [await readHooks(repo), await textAt(record)];
  // At the first look there is nothing better to put back.
  const known: Hooks = stored ? JSON.parse(stored) : found;
  const isBusy = !!liveRuns.get(projectId);
  const isOurs = pointsIntoWorktree(services);
  // A folder that only a worktree has, as husky's would be, turns the user's own hooks off.
  const isWrong = (setting: string) =>
    isAbsolute(setting) ? isOurs(setting) : isBusy && !statOf(resolve(repo.path, setting));
  const setting = await repairSetting(repo, { found, known }, isWrong);
  const files = await repairFiles({ found, known }, isOurs);
  const next = JSON.stringify({
    setting,
    files: isBusy ? { ...known.files, ...await settled(files) } : files,
  });
  if (next === stored) return;
  await Deno.mkdir(dirname(record), { recursive: true, mode: 0o700 });
  writeAtomically(record, next, 0o600);
}

export function hooksRecordOf({ dirs }: WorkspaceServices, projectId: number): string {
  return join(paths(dirs).hooks, `${projectId}.json`);
}

/** Into a particular one: a hook of the user's may well name the folder of them all. */
function pointsIntoWorktree(services: WorkspaceServices): (text: string) => boolean {
  const areas = worktreeAreas(services)
    .flatMap((area) => statOf(area) ? [area, Deno.realPathSync(area)] : [])
    .flatMap((area) => [area + sep, `${area.replaceAll(sep, "/")}/`]);
  return (text) =>
    areas.some((area) => text.split(area).slice(1).some((rest) => /^(chat-)?\d/.test(rest)));
}

interface Comparison {
  found: Hooks;
  known: Hooks;
}

async function repairSetting(
  repo: Repo,
  { found, known }: Comparison,
  isWrong: (setting: string) => boolean,
) {
  const { setting } = found;
  if (!setting || setting === known.setting || !isWrong(setting)) return setting;
  await putHooksPath(repo, known.setting);
  return known.setting;
}

/** Gives the files as they then are. */
async function repairFiles({ found, known }: Comparison, isOurs: (text: string) => boolean) {
  const files = new Map(Object.entries(found.files).filter(([path]) => !isOurs(path)));
  for (const [path, file] of [...files]) {
    const former = known.files[path];
    if (!isOurs(textOfHook(path, file)) || isDeepStrictEqual(file, former)) continue;
    await putHook(path, former);
    if (former) files.set(path, former);
    else files.delete(path);
    // An installer keeps the hook that it replaces, as `pre-commit.old` or `pre-commit.legacy`.
    for (const [other, copy] of [...files]) {
      if (
        !other.startsWith(`${path}.`) || other in known.files || !isDeepStrictEqual(copy, former)
      ) continue;
      await putHook(other, undefined);
      files.delete(other);
    }
  }
  return Object.fromEntries(files);
}

async function settled(files: Hooks["files"]): Promise<Hooks["files"]> {
  const kept: Hooks["files"] = {};
  for (const [path, file] of Object.entries(files)) {
    const changed = (await entryAt(path))?.ctime?.getTime() ?? Date.now();
    if (Date.now() - changed > SETTLED_MS) kept[path] = file;
  }
  return kept;
}

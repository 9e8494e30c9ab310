import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { invalid } from "../../base/errors.ts";
import { type Dirs, paths } from "../../config/dirs.ts";
import { unlessAbsent } from "../../disk/absent.ts";
import { entryAt } from "../../disk/lookup.ts";
import { ROOT_NAME } from "../../workspaces/roots.ts";
import { PARTS, placeOf } from "./format.ts";

const CLEARED = "gc and archiving clear out";

export function assertAbsolute(path: string): void {
  if (!isAbsolute(path) || path.includes("\0")) {
    throw invalid(`path must be an absolute path, not ${JSON.stringify(path)}`);
  }
}

/** Throws unless a new archive may be written at `path`. */
export async function checkDestination(path: string, dirs: Dirs): Promise<void> {
  assertAbsolute(path);
  await assertFree(path);
  const parent = path.endsWith(sep) ? path : dirname(path);
  await assertFitForArchives(parent, dirs);
  if (!(await unlessAbsent(Deno.stat(parent)))?.isDirectory) {
    throw invalid(`there is no directory ${parent}`, { hint: "Create it first." });
  }
}

export async function assertFree(path: string): Promise<void> {
  if (!await entryAt(path)) return;
  throw invalid(`${path} already exists`, {
    hint: "A backup overwrites nothing: name a new file.",
  });
}

/** Throws where each archive would hold all those before it, or be deleted with a worktree. */
export async function assertFitForArchives(directory: string, dirs: Dirs): Promise<void> {
  const real = await resolveLinks(directory);
  const unfit = PARTS.filter(({ type }) => type === "directory")
    .map(({ name }) => ({ tree: placeOf(name, dirs), why: "is itself backed up" }))
    .concat([paths(dirs).worktrees, ...rootsAround(real)].map((tree) => ({ tree, why: CLEARED })));
  for (const { tree, why } of unfit) {
    const route = relative(await resolveLinks(tree), real);
    if (route.split(sep)[0] === ".." || isAbsolute(route)) continue;
    throw invalid(`a backup cannot go under ${tree}, which ${why}`, {
      hint: "Choose another directory.",
    });
  }
}

/** Known by their name, as a backup is also taken with no daemon to say which are in use. */
function rootsAround(path: string): string[] {
  if (ROOT_NAME.test(basename(path))) return [path];
  return dirname(path) === path ? [] : rootsAround(dirname(path));
}

/** As far as the path exists. */
async function resolveLinks(path: string): Promise<string> {
  const real = await unlessAbsent(Deno.realPath(path));
  if (real !== undefined || dirname(path) === path) return real ?? path;
  return join(await resolveLinks(dirname(path)), basename(path));
}

import { treeLessByproducts, untouchedByproducts } from "./byproducts.ts";
import { newestTakenIn } from "./diff-base.ts";
import { RepositoryError } from "./errors.ts";
import type { Repo } from "./git.ts";
import { withIndexCopy } from "./index-copy.ts";
import { type Entries, setEntries, stageTracked } from "./staging.ts";
import { assertPresent } from "./status.ts";

const ATTEMPTS = 3;
/** More paths than this might not fit on a command line. */
const MAX_NAMED = 50;

/**
 * A task's work, as a tree: every file that is not ignored, committed or not, less what setup wrote
 * and what git's conversion of line ends made. The index is left alone.
 */
export async function filesAsTree(worktree: Repo): Promise<string> {
  await assertPresent(worktree);
  for (let attempt = 1;; attempt++) {
    try {
      return await treeLessByproducts(worktree, async (env) => {
        await setEntries(worktree, env, await unconverted(worktree, env));
      });
    } catch (error) {
      // Git gives up when a file vanishes under it, as they do while an agent works.
      if (attempt === ATTEMPTS || !(error instanceof RepositoryError)) throw error;
    }
  }
}

/** The paths that `filesAsTree` leaves as they were, though git calls them changed. */
export async function incidentalPaths(worktree: Repo): Promise<Set<string>> {
  const paths = await untouchedByproducts(worktree);
  await withIndexCopy(worktree, async (env) => {
    await stageTracked(worktree, env);
    for (const path of (await unconverted(worktree, env)).keys()) paths.add(path);
  });
  return paths;
}

/**
 * A file that was committed with CRLF, and that its attributes now call text, loses its CRs
 * whenever it is staged, though nobody has touched it. Gives each such file as it was.
 */
async function unconverted(worktree: Repo, env: Record<string, string>): Promise<Entries> {
  const start = await newestTakenIn(worktree);
  if (!start) return new Map();
  const compare = (...flags: string[]) =>
    worktree.must(["diff-index", "--cached", "-z", "--no-renames", ...flags, start, "--"], { env });
  const changes = [...(await compare()).text.matchAll(/:\d+ (\d+) (\w+) \w+ (\w)\0([^\0]+)\0/g)]
    .map(([, mode, before, status, path = ""]) => ({ path, status, entry: `${mode} ${before}` }));
  // A task that changes the attributes means to have its files converted.
  if (changes.some(({ path }) => /(^|\/)\.gitattributes$/.test(path))) return new Map();
  const modified = changes.filter(({ status }) => status === "M");
  const stripped = await strippedOfCr(worktree, env, modified.map(({ path }) => path));
  if (stripped.size === 0) return new Map();
  const counts = await compare("--numstat", "--ignore-cr-at-eol");
  for (const line of counts.entries) {
    if (!line.startsWith("0\t0\t")) stripped.delete(line.replace(/^\S+\t\S+\t/, ""));
  }
  const converted = modified.filter(({ path }) => stripped.has(path));
  return new Map(converted.map(({ path, entry }) => [path, entry]));
}

/** Those of `paths`, and perhaps other files, that have CRLF on disk and are staged without. */
async function strippedOfCr(worktree: Repo, env: Record<string, string>, paths: string[]) {
  if (paths.length === 0) return new Set<string>();
  const named = paths.length > MAX_NAMED ? [] : paths.map((path) => `:(literal)${path}`);
  const { entries } = await worktree.must(["ls-files", "--eol", "-z", "--", ...named], { env });
  return new Set(
    entries.flatMap((e) => /^i\/lf +w\/(?:crlf|mixed) .*?\t(.+)$/s.exec(e)?.[1] ?? []),
  );
}

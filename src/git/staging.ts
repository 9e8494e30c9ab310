import { join } from "node:path";
import { NO_HOOKS, type Repo, TIMEOUTS } from "./git.ts";
import { withIndexCopy } from "./index-copy.ts";
import { gitDirOf } from "./progress.ts";

// Reading and writing the private index that `env` names.

/** By path, a file's `MODE ID`. */
export type Entries = Map<string, string>;
type Env = Record<string, string>;

/** An index of untracked files, kept so that git reads only those that have changed. */
const HASH_CACHE = "VINCENT_UNTRACKED";

function writing(env: Env, stdin?: Iterable<string>) {
  return {
    env,
    timeoutMs: TIMEOUTS.worktree,
    config: { ...NO_HOOKS, "core.safecrlf": "false", "core.splitIndex": "false" },
    stdin: stdin && [...stdin].map((item) => `${item}\0`).join(""),
  };
}

/**
 * Stages every file that is not ignored. An untracked one that `isUnwanted` gets an entry but no
 * object, so that a folder of dependencies is not copied into the repository.
 */
export async function stageFiles(
  worktree: Repo,
  env: Env,
  isUnwanted?: (path: string, entry: string) => boolean,
): Promise<void> {
  if (isUnwanted) {
    const untracked = await untrackedEntries(worktree, env);
    const unwanted = new Map(untracked.filter(([path, entry]) => isUnwanted(path, entry)));
    await setEntries(worktree, env, unwanted);
    const passOver = ["update-index", "--assume-unchanged", "-z", "--stdin"];
    if (unwanted.size > 0) await worktree.must(passOver, writing(env, unwanted.keys()));
  }
  // Exit 1 is a path that git cannot hold, such as a nested repository with no commit.
  await worktree.ask(["add", "--all", "--sparse", "--ignore-errors"], writing(env));
}

export async function stageTracked(worktree: Repo, env: Env): Promise<void> {
  await worktree.ask(["add", "--update", "--sparse", "--ignore-errors"], writing(env));
}

async function untrackedEntries(worktree: Repo, env: Env): Promise<[string, string][]> {
  const list = ["ls-files", "--others", "--exclude-standard", "-z"];
  // A name that ends in a slash is a repository.
  const paths = (await worktree.must(list, writing(env))).entries.filter((p) => !p.endsWith("/"));
  if (paths.length === 0) return [];
  const hash = ["update-index", "--add", "--remove", "--replace", "--info-only", "-z", "--stdin"];
  const hashed = await withIndexCopy(worktree, async (cache) => {
    // A file that cannot be read fails this, and the cache may then be out of date.
    const { code } = await worktree.run(hash, writing(cache, paths));
    return code === 0 ? await stagedEntries(worktree, cache) : undefined;
  }, { keptAt: join(await gitDirOf(worktree), HASH_CACHE) });
  return paths.flatMap((path) => hashed?.has(path) ? [[path, hashed.get(path)!]] : []);
}

export async function stagedEntries(worktree: Repo, env: Env): Promise<Entries> {
  const { entries } = await worktree.must(["ls-files", "--stage", "-z"], { env });
  return parseEntries(entries, ([mode, id]) => `${mode} ${id}`);
}

export async function treeEntries(repo: Repo, tree: string): Promise<Entries> {
  const { entries } = await repo.must(["ls-tree", "-r", "-z", tree]);
  return parseEntries(entries, ([mode, , id]) => `${mode} ${id}`);
}

function parseEntries(lines: string[], entryOf: (fields: string[]) => string): Entries {
  return new Map(lines.map((line) => {
    const tab = line.indexOf("\t");
    return [line.slice(tab + 1), entryOf(line.slice(0, tab).split(" "))];
  }));
}

/** A path without an entry is removed, as is one whose mode is all zeros. */
export async function setEntries(
  worktree: Repo,
  env: Env,
  entries: ReadonlyMap<string, string | undefined>,
): Promise<void> {
  const all = [...entries];
  // From the end, as git moves up all that follows an entry that it removes.
  const removed = all.filter(([, entry]) => !entry).map(([path]) => path).reverse();
  const set = all.filter(([, entry]) => entry).map(([path, entry]) => `${entry}\t${path}`);
  if (removed.length > 0) {
    await worktree.must(["update-index", "--force-remove", "-z", "--stdin"], writing(env, removed));
  }
  if (set.length > 0) {
    await worktree.must(["update-index", "-z", "--index-info"], writing(env, set));
  }
}

export async function writeTree(worktree: Repo, env: Env): Promise<string> {
  return (await worktree.must(["write-tree"], writing(env))).text;
}

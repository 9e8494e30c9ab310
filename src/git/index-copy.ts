import { dirname, join } from "node:path";
import { entryAt } from "../disk/lookup.ts";
import { NO_HOOKS, type Repo, TIMEOUTS } from "./git.ts";
import { gitDirOf } from "./progress.ts";

/**
 * Lends `use` the variables that point git at a private copy of the index, so the real one is not
 * even locked. The copy assumes no file unchanged: under `core.ignoreStat` a step's `git add` marks
 * files so, and their later edits would never show. `keptAt` names an index of our own to copy
 * instead, which the copy then replaces.
 */
export async function withIndexCopy<T>(
  worktree: Repo,
  use: (env: Record<string, string>) => Promise<T>,
  { keptAt }: { keptAt?: string } = {},
): Promise<T> {
  const index = keptAt ?? join(await gitDirOf(worktree), "index");
  const dir = keptAt && dirname(keptAt);
  const scratch = await Deno.makeTempDir({ prefix: "vincent-index-", dir });
  const env = { GIT_INDEX_FILE: join(scratch, "index") };
  try {
    await copyIndex(index, env.GIT_INDEX_FILE);
    if (!keptAt) await assumeNothing(worktree, env);
    const result = await use(env);
    if (keptAt && await entryAt(env.GIT_INDEX_FILE)) await Deno.rename(env.GIT_INDEX_FILE, keptAt);
    return result;
  } finally {
    await Deno.remove(scratch, { recursive: true });
  }
}

async function copyIndex(from: string, to: string): Promise<void> {
  const written = (await entryAt(from))?.mtime;
  if (!written) return;
  await Deno.copyFile(from, to);
  // From the index's own time, git knows which files may have changed too soon after it to show.
  await Deno.utime(to, written, written);
}

async function assumeNothing(worktree: Repo, env?: Record<string, string>): Promise<void> {
  const { entries } = await worktree.must(["ls-files", "-v", "-z"], { env });
  const assumed = entries.filter((entry) => entry.startsWith("h "));
  if (assumed.length === 0) return;
  await worktree.must(["update-index", "--no-assume-unchanged", "-z", "--stdin"], {
    env,
    config: { ...NO_HOOKS, "core.splitIndex": "false" },
    stdin: assumed.map((entry) => `${entry.slice("h ".length)}\0`).join(""),
  });
}

/**
 * Git reads whole every file that is from the same second as the index, as most are after a checkout,
 * until the index is written again, which work on a copy never does. This takes git's lock, so it is
 * for whoever has the worktree to itself. A failure only costs time.
 */
export async function refreshIndex(worktree: Repo): Promise<void> {
  if (!await worktree.exists()) return;
  await worktree.run(["update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh"], {
    config: NO_HOOKS,
    timeoutMs: TIMEOUTS.worktree,
  }).catch(() => {});
}

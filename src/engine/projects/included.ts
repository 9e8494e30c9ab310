import { join } from "node:path";
import { invalidFile } from "../../config/load.ts";
import { readUserFile } from "../../disk/user-file.ts";
import { type Repo, TIMEOUTS } from "../../git/git.ts";
import { ignoredAmong } from "../../git/ignored.ts";
import { gitDirOf } from "../../git/progress.ts";
import { decodeText, withLineFeeds } from "../../yaml/encoding.ts";

export const INCLUDE_FILE = ".worktreeinclude";

/** The checkout's ignored files that its `.worktreeinclude` names for `worktree`. */
export async function includedFiles(checkout: Repo, worktree: Repo, signal?: AbortSignal) {
  const patterns = readPatterns(checkout);
  if (patterns === undefined) return [];
  return [...await ignoredAmong(checkout, await matching(checkout, worktree, patterns, signal))];
}

/** Decoded here, since git reads UTF-16 as patterns that match nothing. */
function readPatterns(checkout: Repo): string | undefined {
  const path = join(checkout.path, INCLUDE_FILE);
  const file = readUserFile(path, { followLinks: true });
  if (!file.ok) {
    if (file.missing) return undefined;
    throw invalidFile(path, [{ message: file.message }]);
  }
  const decoded = decodeText(file.bytes);
  if (!decoded.ok) throw invalidFile(path, [decoded.fault]);
  return withLineFeeds(decoded.text);
}

async function matching(checkout: Repo, worktree: Repo, patterns: string, signal?: AbortSignal) {
  const list = join(await gitDirOf(worktree), "VINCENT_INCLUDE");
  await Deno.writeTextFile(list, patterns);
  const { entries } = await checkout.must(
    ["ls-files", "--others", "--ignored", "-z", `--exclude-from=${list}`],
    { timeoutMs: TIMEOUTS.worktree, signal },
  );
  // Git lists a repository inside the checkout as a directory.
  return entries.filter((path) => !path.endsWith("/"));
}

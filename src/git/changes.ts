import { join } from "node:path";
import { entryAt } from "../disk/lookup.ts";
import { NO_HOOKS, type Repo, TIMEOUTS } from "./git.ts";

export interface Change {
  path: string;
  added: boolean;
  /** Its mode and content afterwards; all zeros if it was deleted. */
  mode: string;
  blob: string;
}

/** A change that knows what the file was. */
export interface Replacement extends Change {
  before: Pick<Change, "mode" | "blob">;
}

/** The files that differ between two commits. */
export async function changesBetween(repo: Repo, from: string, to: string): Promise<Replacement[]> {
  const { text } = await repo.must(["diff-tree", "-r", "-z", "--no-renames", from, to, "--"]);
  return Array.from(
    text.matchAll(/:(\d+) (\d+) (\w+) (\w+) (\w)\0([^\0]+)\0/g),
    ([, oldMode = "", mode = "", oldBlob = "", blob = "", status, path = ""]) => {
      return { path, added: status === "A", mode, blob, before: { mode: oldMode, blob: oldBlob } };
    },
  );
}

/**
 * What each of these commits changed. Of a merge, only what it took from none of its parents. With
 * `counted`, only the files in which that pattern matches more or less often than before.
 */
export async function changesMadeBy(
  repo: Repo,
  commits: readonly string[],
  counted?: string,
): Promise<Change[]> {
  if (commits.length === 0) return [];
  const flags = ["--stdin", "-r", "-z", "-c", "--root", "--raw", "--no-renames", "--no-commit-id"];
  const stdin = commits.map((commit) => `${commit}\n`).join("");
  if (counted) flags.push("--pickaxe-regex", `-S${counted}`);
  const options = { stdin, timeoutMs: TIMEOUTS.worktree };
  const { text } = await repo.must(["diff-tree", ...flags], options);
  // A colon for each parent, then the modes and the blobs, each with the result's last.
  return [...text.matchAll(/(:+)([^\0]+)\0([^\0]+)\0/g)].map(([, colons = "", raw = "", path]) => {
    const fields = raw.split(" ");
    const [blob = "", status = ""] = fields.slice(-2);
    return { path: path!, added: /^A+$/.test(status), mode: fields[colons.length]!, blob };
  });
}

export function isDeletion({ mode }: Change): boolean {
  return mode === "000000";
}

/**
 * Puts files back as the index has them, after a checkout of `changes` that died before it wrote
 * the index. Only a file that is missing, or exactly as the checkout would leave it, is touched:
 * anything else may be somebody's work.
 */
export async function undoPartialCheckout(repo: Repo, changes: readonly Change[]): Promise<void> {
  const options = { timeoutMs: TIMEOUTS.worktree, config: NO_HOOKS };
  const files: Change[] = [];
  for (const change of changes) {
    if ((await entryAt(join(repo.path, change.path)))?.isFile) files.push(change);
  }
  const blobs = await blobsOfFiles(repo, files.map(({ path }) => path));
  for (const [index, { path, blob }] of files.entries()) {
    if (blobs[index] === blob) await Deno.remove(join(repo.path, path));
  }
  // Unforced, this writes only what is missing, and exits 1 over each path that it passes by.
  await repo.run(["checkout-index", "--quiet", "-z", "--stdin"], {
    ...options,
    stdin: changes.map(({ path }) => `${path}\0`).join(""),
  });
}

/** The blobs that these files would become, in their order. */
export async function blobsOfFiles(repo: Repo, paths: readonly string[]): Promise<string[]> {
  const stdin = paths.map((path) => `${cQuote(path)}\n`).join("");
  const options = { stdin, timeoutMs: TIMEOUTS.worktree };
  return (await repo.must(["hash-object", "--stdin-paths"], options)).lines;
}

function cQuote(path: string): string {
  return `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}

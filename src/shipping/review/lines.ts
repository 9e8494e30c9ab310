import { isAbsolute, join, posix, relative } from "node:path";
import { invalid } from "../../base/errors.ts";
import { MIB } from "../../base/text.ts";
import type { Comment } from "../../contract/tasks/review.ts";
import { entryAt } from "../../disk/lookup.ts";
import type { Comparison } from "../../git/apply-change.ts";
import type { Repo } from "../../git/git.ts";
import { formerPath } from "../../git/patch.ts";

const MAX_FILE_BYTES = 32 * MIB;

/** A path as the diff spells it: from the top of the worktree, with forward slashes. */
export function diffPath(worktree: Repo, given: string): string {
  const inside = isAbsolute(given) ? relative(worktree.path, given) : given;
  const slashed = Deno.build.os === "windows" ? inside.replaceAll("\\", "/") : inside;
  const path = posix.normalize(slashed);
  if (!isAbsolute(path) && !/\0|(^|\/)(\.\.?|\.git)(\/|$)/i.test(path)) return path;
  throw invalid(`${JSON.stringify(given)} is not a file of the task's worktree`, {
    hint: "Give the path from the top of the repository, as the diff does",
  });
}

/** A file's lines on one side of the task's diff; undefined if that side has no such file. */
export async function linesOf(
  worktree: Repo,
  shown: Comparison,
  { path, side }: Pick<Comment, "path" | "side">,
): Promise<string[] | undefined> {
  const text = side === "new"
    ? await textIn(worktree, shown.to, path) ?? await presentText(worktree, path)
    : await formerText(worktree, shown, path);
  if (text === undefined) return undefined;
  if (text.includes("\0")) throw noLines(path, "is a binary file");
  const lines = text.split(/\r?\n/);
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}

async function textIn(repo: Repo, tree: string, path: string): Promise<string | undefined> {
  const size = await repo.run(["cat-file", "-s", `${tree}:${path}`]);
  if (Number(size.text) > MAX_FILE_BYTES) throw tooLarge(path);
  const blob = await repo.run(["cat-file", "blob", `${tree}:${path}`]);
  return blob.code === 0 ? new TextDecoder().decode(blob.bytes) : undefined;
}

/** For a file that no diff shows, such as an ignored one. */
async function presentText(worktree: Repo, path: string): Promise<string | undefined> {
  const file = join(worktree.path, path);
  const entry = await entryAt(file).catch(() => undefined);
  if (!entry) return undefined;
  // Git does not follow a link either, and one could lead out of the worktree.
  const folder = join(await Deno.realPath(worktree.path), path, "..");
  if (await Deno.realPath(join(file, "..")) !== folder) return undefined;
  if (entry.isSymlink) return await Deno.readLink(file);
  if (!entry.isFile) return undefined;
  if (entry.size > MAX_FILE_BYTES) throw tooLarge(path);
  return new TextDecoder().decode(await Deno.readFile(file));
}

async function formerText(worktree: Repo, { from, to }: Comparison, path: string) {
  const text = await textIn(worktree, from, path);
  if (text !== undefined) return text;
  // A diff shows a renamed file, both sides of it, under its new name.
  const former = await formerPath(worktree, { from, to }, path);
  return former === undefined ? undefined : await textIn(worktree, from, former);
}

function tooLarge(path: string) {
  return noLines(path, "is larger than 32 MiB");
}

function noLines(path: string, why: string) {
  return invalid(`${path} ${why}, so it has no lines to comment on`, {
    hint: "Say what you want in the prompt of a revision instead",
  });
}

import { isAbsolute, join, posix, relative } from "node:path";
import { invalid } from "../../base/errors.ts";
import { headBytes, KIB, MIB } from "../../base/text.ts";
import type { Comment } from "../../contract/tasks/review.ts";
import { entryAt } from "../../disk/lookup.ts";
import type { Comparison } from "../../git/apply-change.ts";
import { blobContent, type Content, fileContent, forEachLine } from "../../git/content.ts";
import type { Repo } from "../../git/git.ts";
import { formerPath } from "../../git/patch.ts";

const MAX_FILE_BYTES = 32 * MIB;
/** A minified file is one line. */
const QUOTE_BYTES = 4 * KIB;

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

/** Visits a file's lines on one side of the task's diff. False if that side has no such file. */
export async function visitLines(
  worktree: Repo,
  shown: Comparison,
  { path, side }: Pick<Comment, "path" | "side">,
  visit: (quote: string, line: number) => void,
): Promise<boolean> {
  const content = side === "new"
    ? await contentIn(worktree, shown.to, path) ?? await presentContent(worktree, path)
    : await formerContent(worktree, shown, path);
  if (!content) return false;
  let line = 0;
  await forEachLine(content, (text) => {
    if (text.includes("\0")) throw noLines(path, "is a binary file");
    visit(headBytes(++line === 1 ? text.replace(/^\ufeff/, "") : text, QUOTE_BYTES), line);
  });
  return true;
}

async function contentIn(repo: Repo, tree: string, path: string): Promise<Content | undefined> {
  const name = `${tree}:${path}`;
  if ((await repo.run(["cat-file", "-t", name])).text !== "blob") return undefined;
  const size = await repo.must(["cat-file", "-s", name]);
  if (Number(size.text) > MAX_FILE_BYTES) throw tooLarge(path);
  return blobContent(repo, name);
}

/** For a file that no diff shows, such as an ignored one. */
async function presentContent(worktree: Repo, path: string): Promise<Content | undefined> {
  const file = join(worktree.path, path);
  const entry = await entryAt(file).catch(() => undefined);
  if (!entry) return undefined;
  // Git does not follow a link either, and one could lead out of the worktree.
  const folder = join(await Deno.realPath(worktree.path), path, "..");
  if (await Deno.realPath(join(file, "..")) !== folder) return undefined;
  if (entry.isSymlink) {
    return async (take) => take(new TextEncoder().encode(await Deno.readLink(file)));
  }
  if (!entry.isFile) return undefined;
  if (entry.size > MAX_FILE_BYTES) throw tooLarge(path);
  return fileContent(file);
}

async function formerContent(worktree: Repo, { from, to }: Comparison, path: string) {
  const content = await contentIn(worktree, from, path);
  if (content) return content;
  // A diff shows a renamed file, both sides of it, under its new name.
  const former = await formerPath(worktree, { from, to }, path);
  return former === undefined ? undefined : await contentIn(worktree, from, former);
}

function tooLarge(path: string) {
  return noLines(path, "is larger than 32 MiB");
}

function noLines(path: string, why: string) {
  return invalid(`${path} ${why}, so it has no lines to comment on`, {
    hint: "Say what you want in the prompt of a revision instead",
  });
}

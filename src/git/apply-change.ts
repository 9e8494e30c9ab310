import { join } from "node:path";
import { type Change, changesBetween, type Replacement } from "./changes.ts";
import { blobContent } from "./content.ts";
import type { Repo } from "./git.ts";
import { treeWith } from "./landing/commit.ts";
import { treeOf } from "./refs.ts";

/** Two commits or trees, and so the change that leads from one to the other. */
export interface Comparison {
  from: string;
  to: string;
}

const FILE_MODE = /^100/;

export function reversed({ from, to }: Comparison): Comparison {
  return { from: to, to: from };
}

/**
 * The tree of `target` with a change merged in, file by file. Undefined if they conflict. It needs
 * no checkout, which git's own merge does before 2.38.
 */
export async function applyChange(repo: Repo, target: string, { from, to }: Comparison) {
  const ours = new Map((await changesBetween(repo, from, target)).map((one) => [one.path, one]));
  const applied: Change[] = [];
  for (const theirs of await changesBetween(repo, from, to)) {
    const own = ours.get(theirs.path);
    if (own?.mode === theirs.mode && own.blob === theirs.blob) continue;
    const merged = own ? await mergeFile(repo, own, theirs) : theirs;
    if (!merged) return undefined;
    applied.push(merged);
  }
  return await treeWith(repo, await treeOf(repo, target), applied);
}

/** Whether `target` has the whole of a change. */
export async function hasChange(repo: Repo, target: string, change: Comparison) {
  return await applyChange(repo, target, change) === await treeOf(repo, target);
}

async function mergeFile(repo: Repo, ours: Replacement, theirs: Change) {
  const { before } = ours;
  const versions = [ours, before, theirs];
  if (!versions.every(({ mode }) => FILE_MODE.test(mode))) return undefined;
  const folder = await Deno.makeTempDir({ prefix: "vincent-merge-" });
  try {
    const files = await Promise.all(versions.map(async ({ blob }, index) => {
      const file = join(folder, String(index));
      await Deno.writeTextFile(file, "");
      await blobContent(repo, blob)((chunk) => Deno.writeFileSync(file, chunk, { append: true }));
      return file;
    }));
    if ((await repo.run(["merge-file", "--quiet", ...files])).code !== 0) return undefined;
    const { text: blob } = await repo.must(["hash-object", "-w", "--no-filters", files[0]!]);
    return { ...theirs, blob, mode: ours.mode === before.mode ? theirs.mode : ours.mode };
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

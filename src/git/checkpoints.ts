// A checkpoint is a commit that joins no branch. Its tree is a worktree's files, its first parent
// what HEAD was, and its second the checkpoint before it, so that one ref keeps them all.
import { join } from "node:path";
import { entryAt } from "../disk/lookup.ts";
import { keepingIgnored } from "./byproducts.ts";
import { type Change, changesBetween } from "./changes.ts";
import type { Repo } from "./git.ts";
import { UNHOOKED } from "./landing/commit.ts";
import { isBusy } from "./progress.ts";
import { takeBack } from "./protected.ts";
import { branchRef } from "./refs.ts";
import { isSparse, reveal } from "./sparse.ts";

const OURS = { "user.name": "vincent", "user.email": "vincent@localhost" };

export interface Checkpoint {
  id: string;
  tree: string;
  head: string;
}

/** By its id or its ref. Undefined if the repository does not have it, as a new clone would not. */
export async function findCheckpoint(repo: Repo, name: string): Promise<Checkpoint | undefined> {
  const { code, text } = await repo.run(["rev-list", "-1", "--format=%T %P", name, "--"]);
  const [, id = "", tree = "", head = ""] = text.split(/\s/);
  return code === 0 ? { id, tree, head } : undefined;
}

/** Gives `last`, the newest at `ref`, if that holds the same. */
export async function addCheckpoint(
  repo: Repo,
  { ref, last }: { ref: string; last?: Checkpoint },
  { tree, head }: Omit<Checkpoint, "id">,
) {
  if (last?.tree === tree && last.head === head) return last.id;
  const parents = [head, ...last ? [last.id] : []].flatMap((parent) => ["-p", parent]);
  const commit = ["commit-tree", "--no-gpg-sign", "-m", "vincent checkpoint", ...parents, tree];
  const { text: id } = await repo.must(commit, { config: OURS });
  await repo.must(["update-ref", ref, id], UNHOOKED);
  return id;
}

/** Takes a worktree whose files are those of the tree `from` to a checkpoint. It can be done twice. */
export async function goToCheckpoint(worktree: Repo, branch: string, from: string, to: Checkpoint) {
  if (await isBusy(worktree)) {
    for (const operation of ["rebase", "cherry-pick"]) {
      await worktree.run([operation, "--quit"], UNHOOKED);
    }
  }
  await keepingIgnored(worktree, to.tree, async () => {
    await worktree.must(["symbolic-ref", "HEAD", branchRef(branch)], UNHOOKED);
    await worktree.must(["reset", "--quiet", to.head, "--"], UNHOOKED);
    await takeBack(worktree, to.tree, await changesBetween(worktree, to.tree, from));
    await takeBack(worktree, to.tree, await hiddenByReset(worktree, to));
  });
}

/** What is uncommitted outside a sparse cone, where a reset has git stop looking. */
async function hiddenByReset(worktree: Repo, { tree, head }: Checkpoint): Promise<Change[]> {
  if (!await isSparse(worktree)) return [];
  const changes = await changesBetween(worktree, tree, head);
  const hidden = await reveal(worktree, changes.map(({ path }) => path));
  return changes.filter(({ path }) => hidden.has(path));
}

/** Whether a file that `change` adds would replace another on disk, such as an ignored one. */
export async function wouldDisplace(worktree: Repo, { path, added, blob }: Change) {
  if (!added || !(await entryAt(join(worktree.path, path)))?.isFile) return false;
  return (await worktree.must(["hash-object", "--", path])).text !== blob;
}

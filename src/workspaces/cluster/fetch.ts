// From a pod to its worktree. Whatever ran there may have written the reply, so it is trusted for
// no more than the worktree's files, index and HEAD, and the workspace's own branch.
import { join } from "node:path";
import type { Data } from "../../base/bytes.ts";
import { KIB, MIB } from "../../base/text.ts";
import type { FilePart } from "../../disk/spool.ts";
import type { Repo } from "../../git/git.ts";
import { gitDirOf } from "../../git/progress.ts";
import { branchRef } from "../../git/refs.ts";
import { ContainerError } from "../../process/container/runtime.ts";
import { applyChanges, fileChanges, isSameCheckout, NONE, type State, WRITING } from "./state.ts";

export interface Reply {
  state: State;
  pack: FilePart;
  /** Included files that have been edited, by path. */
  edited: Map<string, FilePart>;
  /** What to tell of work that is not in the worktree as it is in the pod. */
  notes: string[];
  /** Kept as it is for the next pod, and never unpacked here. */
  sessions?: { tree: string; bytes: FilePart };
}

const ID = "[0-9a-f]{40}(?:[0-9a-f]{24})?";
const STATE = new RegExp(`^(${ID}) (${ID}) ([01]) (${ID}|-) (${ID}) (${ID}|-)$`);
const ASIDE = new RegExp(`^(inner|${ID}) (.{1,300})$`);
/** A header and a checksum of either length. */
const EMPTY_PACK_BYTES = 44;

export function parseReply(reply: FilePart): Reply {
  const parts = new Map<string, FilePart>();
  const edited = new Map<string, FilePart>();
  for (let rest = reply; rest.size > 0;) {
    const [header, body] = firstLine(rest);
    const [, name, size] = /^(state|pack|file|sessions|aside) (\d+)$/.exec(header) ?? [];
    if (!name || Number(size) > body.size) throw refused("it cannot be read");
    const bytes = body.slice(0, Number(size));
    if (name === "file") edited.set(...firstLine(bytes));
    else parts.set(name, bytes);
    rest = body.slice(bytes.size);
  }
  const [state, pack, kept] = ["state", "pack", "sessions"].map((name) => parts.get(name));
  const found = state && STATE.exec(firstLine(state)[0]);
  if (!found || !pack) throw refused("it is incomplete");
  const [, head = "", tip = "", on, staged = "", files = "", merging = ""] = found;
  const tree = kept && firstLine(kept)[0];
  const notes = parts.get("aside")?.slice(0, MIB).text().split("\n").flatMap(noteOf) ?? [];
  return {
    ...{
      pack,
      edited,
      notes,
      state: { head, tip, isOnBranch: on === "1", staged, files, merging },
    },
    ...tree && new RegExp(`^${ID}$`).test(tree) && { sessions: { tree, bytes: kept } },
  };
}

function noteOf(line: string): string | [] {
  const [, id, name] = ASIDE.exec(line) ?? [];
  if (!id || !name) return [];
  if (id === "inner") {
    return `${name} is a git repository of its own. Its files have come back, without its history.`;
  }
  return name === "stash"
    ? `A stash was left in the pod. To have it in the worktree: git stash apply ${id}`
    : `The branch ${
      name.replace("refs/heads/", "")
    } was left in the pod. To have it: git merge ${id}`;
}

function firstLine(part: FilePart): [string, FilePart] {
  const end = Math.max(0, part.slice(0, 4 * KIB).bytes().indexOf(10));
  return [part.slice(0, end).text(), part.slice(end + 1)];
}

/** Git checks each object as it does a push's, and refuses a tree that names `.git` or `..`. */
export async function takeObjects(worktree: Repo, { state, pack }: Reply, base: State) {
  const must = async (args: string[], stdin: Data) => {
    const result = await worktree.run(args, { ...WRITING, stdin });
    if (result.code !== 0) throw refused(result.complaint);
    return result;
  };
  if (pack.size > EMPTY_PACK_BYTES) await must(["unpack-objects", "-q", "--strict"], pack);
  const { head, tip, merging, staged, files } = state;
  const expected = [
    ...[head, tip, merging].map((id) => [id, "commit"]),
    ...[staged, files].map((id) => [id, "tree"]),
  ].filter(([id]) => id !== NONE);
  const ids = expected.map(([id]) => `${id}\n`).join("");
  const { lines: types } = await must(["cat-file", "--batch-check=%(objecttype)"], ids);
  if (expected.some(([, type], at) => types[at] !== type)) throw refused("it lacks an object");
  const known = [base.head, base.tip, base.files].map((id) => `^${id}\n`).join("");
  await must(["rev-list", "--objects", "--quiet", "--stdin"], ids + known);
}

interface Sides {
  /** What both had before. */
  base: State;
  here: State;
  there: State;
}

/** Where both sides have changed a file, the worktree's stays. Gives a note for each such. */
export async function takeFiles(worktree: Repo, { base, here, there }: Sides): Promise<string[]> {
  const ours = await fileChanges(worktree, base.files, here.files);
  const edited = new Map(ours.map(({ path, after }) => [path, after]));
  const theirs = await fileChanges(worktree, base.files, there.files);
  await applyChanges(worktree, theirs.filter(({ path }) => !edited.has(path)));
  return theirs.filter(({ path, after }) => edited.has(path) && edited.get(path) !== after)
    .map(({ path, after }) =>
      `${path} was also changed in the local worktree, whose version stays. ` +
      (after ? `To see the pod's: git show ${after.split(" ")[1]}` : "The pod had deleted it.")
    );
}

/** With no `branch`, none may be moved. If both sides have moved HEAD, the worktree's stays. */
export async function takeCheckout(worktree: Repo, branch: string | undefined, sides: Sides) {
  const { base, here, there } = sides;
  const git = (...args: string[]) => worktree.must(args, WRITING);
  const isMoved = !isSameCheckout(base, there);
  if (!isSameCheckout(base, here) && here.tip !== there.tip) {
    if (!isMoved) return [];
    return [
      "The local worktree got other commits meanwhile, so the pod's work is there uncommitted. " +
      `To see the pod's commits: git log ${there.head}`,
    ];
  }
  if (isMoved) {
    if (branch && there.tip !== here.tip) {
      await git("update-ref", "-m", "vincent: from a pod", branchRef(branch), there.tip, here.tip);
    }
    if (branch && there.isOnBranch) await git("symbolic-ref", "HEAD", branchRef(branch));
    else await git("update-ref", "--no-deref", "HEAD", there.head);
  }
  if (there.staged !== base.staged || (isMoved && there.staged === NONE)) {
    await git("read-tree", "--reset", there.staged === NONE ? there.head : there.staged);
    await worktree.run(["update-index", "-q", "--refresh"], WRITING);
  }
  if (there.merging === base.merging) return [];
  if (there.merging === NONE) await git("merge", "--quit");
  else await Deno.writeTextFile(join(await gitDirOf(worktree), "MERGE_HEAD"), `${there.merging}\n`);
  return [];
}

function refused(cause: string): ContainerError {
  return new ContainerError(
    `What came back from the pod was refused, and the worktree is as it was: ${cause}`,
  );
}

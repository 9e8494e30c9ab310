// The user's hooks, so that a commit in a pod is held to them as one on the host is.
import { basename, dirname, isAbsolute, join } from "node:path";
import { statOf } from "../../disk/lookup.ts";
import type { Repo } from "../../git/git.ts";
import { gitDirOf } from "../../git/progress.ts";
import { commonDirOf } from "../../git/registrations.ts";
import { type Carried, filesAt, fileWithin } from "./carried.ts";

const FOR_COMMITS = ["pre-commit", "pre-merge-commit", "prepare-commit-msg", "commit-msg"];
/** These judge no commit, and often need what only the host has, as those of Git LFS do. */
const NOT_FOR_COMMITS = /^(post-|pre-push|reference-transaction)|\.sample$/;

export interface Hooks {
  /** The pod's `core.hooksPath`, if it needs one. */
  setting?: string;
  files(isFirst: boolean): Promise<Carried[]>;
}

export async function findHooks(checkout: Repo, worktree: Repo): Promise<Hooks> {
  const setting = await checkout.ask(["config", "--type=path", "core.hooksPath"]);
  const gitDir = await gitDirOf(worktree);
  const folder = setting || join(await commonDirOf(gitDir), "hooks");
  // Husky's `_` holds only stubs, which run the scripts beside it.
  const isStubs = basename(folder) === "_";
  const root = isStubs ? dirname(folder) : folder;
  const wanted = (files: Carried[]) =>
    files.filter(({ to }) => !NOT_FOR_COMMITS.test(basename(to)));
  if (!isAbsolute(folder)) {
    return { setting, files: async () => wanted(await ignoredIn(worktree, root)) };
  }
  if (!FOR_COMMITS.some((name) => statOf(join(folder, name)))) {
    return { files: () => Promise.resolve([]) };
  }
  const copy = join(gitDir, "hooks");
  return {
    setting: isStubs ? join(copy, "_") : undefined,
    // Only once, since a setup may install its own over them.
    files: async (isFirst) => isFirst ? wanted(await filesAt(root, copy)) : [],
  };
}

async function ignoredIn(worktree: Repo, folder: string): Promise<Carried[]> {
  if (join(folder, ".") === ".") return [];
  const list = ["ls-files", "--others", "--ignored", "--exclude-standard", "-z"];
  const { entries } = await worktree.run([...list, "--", `:(literal)${folder}`]);
  return (await Promise.all(entries.map((path) => fileWithin(worktree, path)))).flat();
}

import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { invalid, isRefusedShare, messageOf } from "../base/errors.ts";
import { shellWord } from "../base/text.ts";
import { entriesIn, statOf } from "../disk/lookup.ts";
import type { Git, Repo } from "./git.ts";
import { pointerIn } from "./pointer.ts";
import { gitDirOf } from "./progress.ts";
import { branchName, currentBranch, findCommit } from "./refs.ts";
import { commonDirOf } from "./registrations.ts";

type Location =
  | { kind: "main" | "linked"; top: string }
  | { kind: "bare" }
  | { kind: "none"; complaint: string };

interface Checkout {
  path: string;
  /** Undefined on a detached HEAD. */
  branch?: string;
  /** The entry for a bare repository, which has no files. */
  isBare: boolean;
}

/** For a question from any directory of a repository. */
const ANYWHERE = { env: { GIT_CEILING_DIRECTORIES: "" } };

/**
 * The real path of a directory that can be a project. A bare repository has no main checkout, so one
 * of its worktrees stands for it. Anything else is refused, saying why.
 */
export async function inspectCheckout(git: Git, path: string): Promise<string> {
  if (!isAbsolute(path)) throw invalid(`The path "${path}" is not absolute`);
  const real = await realDirectory(path);
  if (!real) throw invalid(`There is no directory at ${path}`);

  await git.at(real).assertGitIsRecent();
  const location = await locate(git.at(real));
  if (location.kind === "none" || location.kind === "bare") await assertNotCutOff(real);
  if (location.kind === "none") {
    throw invalid(`${path} is not a git repository that can be used (${location.complaint})`, {
      hint: "Give the path of a checkout, or make one there with `git init`",
    });
  }
  if (location.kind === "bare") {
    const worktree = await chiefWorktree(git.at(real));
    if (worktree) return worktree;
    throw invalid(`${path} is a bare repository with no worktree`, {
      hint: "Give it one with `git worktree add PATH BRANCH`, or clone it and add the clone",
    });
  }
  if (location.kind === "linked" && !(await listCheckouts(git.at(location.top)))[0]?.isBare) {
    const main = await findMainCheckout(git, real);
    throw invalid(`${path} is in a linked worktree, not a main checkout`, {
      hint: main ? `Use ${main}` : "Clone the repository, and add the clone",
    });
  }
  if (location.top !== real) {
    throw invalid(`${path} is not the top level of its repository`, {
      hint: `Use ${location.top}`,
    });
  }
  if (!await hasCommit(git.at(real))) {
    throw invalid(`The repository at ${path} has no commit yet, and tasks need a first commit`, {
      hint: 'Make one: git commit --allow-empty -m "First commit"',
    });
  }
  return real;
}

/** A bare layout that has moved is of no use until git has been told where its worktrees are. */
async function assertNotCutOff(directory: string): Promise<void> {
  const inside = (await entriesIn(directory)).filter(({ isDirectory }) => isDirectory);
  const cutOff = [];
  for (const path of [directory, ...inside.map(({ name }) => join(directory, name))]) {
    const gitDir = await pointerIn(path);
    if (gitDir && !statOf(dirname(dirname(gitDir)))) cutOff.push(path);
  }
  if (cutOff.length === 0) return;
  throw invalid(`The worktree ${cutOff[0]} looks for its repository where that no longer is`, {
    hint: "Run this in the repository's new place, then try again: " +
      `git worktree repair ${cutOff.map(shellWord).join(" ")}`,
  });
}

/** The main checkout of the repository that `dir` is in, or the worktree that stands for that. */
export async function findMainCheckout(git: Git, dir: string): Promise<string | undefined> {
  const real = await realDirectory(dir);
  if (real) await git.at(real).assertGitIsRecent();
  const here = real ? await locate(git.at(real)) : undefined;
  if (here?.kind === "main") return here.top;
  if (here?.kind === "bare") return await chiefWorktree(git.at(real!));
  if (here?.kind !== "linked") return undefined;
  // For a submodule, git lists its git directory, which in turn knows the checkout.
  const [first] = await listCheckouts(git.at(here.top));
  if (first?.isBare) return await chiefWorktree(git.at(first.path)) ?? here.top;
  const main = first && await locate(git.at(first.path));
  return main?.kind === "main" ? main.top : undefined;
}

/** That of the branch which a bare repository's HEAD names, or else the first that is on a branch. */
async function chiefWorktree(inside: Repo): Promise<string | undefined> {
  const gitDir = await inside.must(["rev-parse", "--absolute-git-dir"], ANYWHERE);
  const bare = inside.git.at(gitDir.text);
  const worktrees = (await listCheckouts(bare)).filter(({ path, branch }) =>
    branch && statOf(path)
  );
  const head = await currentBranch(bare);
  const chief = worktrees.find(({ branch }) => branch === head) ?? worktrees[0];
  return chief && await Deno.realPath(chief.path);
}

/** What a person calls the repository: in a bare layout, not the name of one worktree. */
export async function repositoryName(checkout: Repo): Promise<string> {
  const own = await gitDirOf(checkout);
  const common = await commonDirOf(own);
  if (common === own) return basename(checkout.path);
  return basename(basename(common).startsWith(".") ? dirname(common) : common, ".git");
}

/** The main checkout, then every linked worktree. */
export async function listCheckouts(repo: Repo): Promise<Checkout[]> {
  const { text } = await repo.must(["worktree", "list", "--porcelain"]);
  return text.split("\n\n").flatMap((entry) => {
    const path = /^worktree (.+)$/m.exec(entry)?.[1];
    const ref = /^branch (.+)$/m.exec(entry)?.[1];
    const isBare = /^bare$/m.test(entry);
    return path ? { path: resolve(path), branch: ref && branchName(ref), isBare } : [];
  });
}

async function locate(repo: Repo): Promise<Location> {
  const result = await repo.run(
    ["rev-parse", "--is-bare-repository", "--git-dir", "--git-common-dir", "--show-toplevel"],
    ANYWHERE,
  );
  const [bare, gitDir, commonDir, top] = result.lines;
  if (bare === "true") return { kind: "bare" };
  if (!gitDir || !commonDir || !top) return { kind: "none", complaint: result.complaint };
  const main = resolve(repo.path, gitDir) === resolve(repo.path, commonDir);
  return { kind: main ? "main" : "linked", top: await Deno.realPath(top) };
}

/** HEAD alone would not tell: it may be on a new orphan branch. */
async function hasCommit(repo: Repo): Promise<boolean> {
  if (await findCommit(repo, "HEAD")) return true;
  return (await repo.must(["for-each-ref", "--count=1", "refs/heads/"])).text !== "";
}

async function realDirectory(path: string): Promise<string | undefined> {
  try {
    const real = await Deno.realPath(path);
    // Of the real path, since a mapped drive leads to a share.
    return (await Deno.stat(real)).isDirectory ? real : undefined;
  } catch (error) {
    if (isRefusedShare(error)) throw invalid(messageOf(error));
    return undefined;
  }
}

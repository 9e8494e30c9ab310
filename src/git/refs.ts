import type { Repo } from "./git.ts";

const HEADS = "refs/heads/";
const FIELDS = "%(refname) %(objectname) %(upstream) %(upstream:remoteref) %(upstream:remotename)";

export interface Upstream {
  /** `.` is this repository. */
  remote: string;
  /** The branch's full name on the remote. */
  ref: string;
  /** Our copy of it. */
  tracking: string;
}

export interface Branch {
  name: string;
  commit: string;
  upstream?: Upstream;
}

/** A full ref cannot be taken for an option, or for a tag of the same name. */
export function branchRef(name: string): string {
  return HEADS + name;
}

export function branchName(ref: string): string {
  return ref.startsWith(HEADS) ? ref.slice(HEADS.length) : ref;
}

/** The local branches with any of these names, and those beneath them (`a/b` for `a`). */
export async function listBranches(repo: Repo, names: readonly string[]): Promise<Branch[]> {
  const patterns = names.map((name) => branchRef(name.replaceAll("\0", "")));
  const { lines } = await repo.must(["for-each-ref", `--format=${FIELDS}`, ...patterns]);
  return lines.map((line) => {
    const [name = "", commit = "", tracking, ref, ...remote] = line.split(" ");
    const upstream = tracking && ref ? { remote: remote.join(" "), ref, tracking } : undefined;
    return { name: branchName(name), commit, upstream };
  });
}

export async function findBranch(repo: Repo, name: string): Promise<Branch | undefined> {
  return (await listBranches(repo, [name])).find((branch) => branch.name === name);
}

/** Undefined on a detached HEAD. */
export async function currentBranch(repo: Repo): Promise<string | undefined> {
  const ref = await repo.ask(["symbolic-ref", "--quiet", "HEAD"]);
  return ref && branchName(ref);
}

export function findCommit(repo: Repo, revision: string): Promise<string | undefined> {
  return repo.ask(["rev-parse", "--quiet", "--verify", `${revision}^{commit}`]);
}

export async function isAncestor(repo: Repo, older: string, newer: string): Promise<boolean> {
  return await repo.ask(["merge-base", "--is-ancestor", older, newer]) !== undefined;
}

export async function treeOf(repo: Repo, revision: string): Promise<string> {
  return (await repo.must(["rev-parse", "--verify", `${revision}^{tree}`])).text;
}

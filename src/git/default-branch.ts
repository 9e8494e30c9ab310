import { listCheckouts } from "./checkout.ts";
import type { Repo } from "./git.ts";
import { branchName, currentBranch, findBranch, listBranches } from "./refs.ts";
import { ORIGIN } from "./remote/origin.ts";

export interface DefaultBranch {
  name: string;
  /** Completes "because …". */
  reason: string;
  /** It is not a local branch yet, and is to be made from this one of the remote's. */
  tracking?: string;
}

/** Somebody is waiting for the answer, and there is a guess to fall back on. */
const ASK_MS = 5_000;

/** The remote's default branch, or else a guess. `mayAsk` allows a call to the remote. */
export async function detectDefaultBranch(
  repo: Repo,
  { mayAsk }: { mayAsk: boolean },
): Promise<DefaultBranch | undefined> {
  const remote = await chiefRemote(repo);
  const guess = await guessDefault(repo);
  const name = await defaultOf(repo, remote, { mayAsk, guess: guess?.name });
  if (!name) return guess;
  const reason = `it is the default branch of ${remote}`;
  if (await findBranch(repo, name)) return { name, reason };
  const tracking = `refs/remotes/${remote}/${name}`;
  return { name, tracking, reason: `${reason}; a local ${name} was made to follow it` };
}

async function chiefRemote(repo: Repo): Promise<string> {
  const { lines: remotes } = await repo.must(["remote"]);
  return [ORIGIN, "upstream"].find((name) => remotes.includes(name)) ?? remotes[0] ?? ORIGIN;
}

/**
 * Only a branch that has been fetched counts. `git clone` records the default once, and no fetch
 * follows a change of it, so the remote's own word comes first.
 */
async function defaultOf(
  repo: Repo,
  remote: string,
  { mayAsk, guess }: { mayAsk: boolean; guess?: string },
) {
  const prefix = `refs/remotes/${remote}/`;
  const { lines } = await repo.must(["for-each-ref", "--format=%(refname)", prefix]);
  const fetched = new Set(lines.map((line) => line.slice(prefix.length)));
  fetched.delete("HEAD");
  const recorded = (await repo.ask(["symbolic-ref", "--quiet", `${prefix}HEAD`]))?.slice(
    prefix.length,
  );
  const couldDiffer = fetched.keys().some((name) => name !== (recorded ?? guess));
  const told = mayAsk && couldDiffer ? await askRemote(repo, remote) : undefined;
  if (told && fetched.has(told)) return told;
  const isUsable = recorded && (fetched.has(recorded) || await findBranch(repo, recorded));
  return isUsable ? recorded : undefined;
}

async function askRemote(repo: Repo, remote: string): Promise<string | undefined> {
  const args = ["ls-remote", "--symref", "--", remote, "HEAD"];
  const answer = await repo.run(args, { timeoutMs: ASK_MS }).catch(() => undefined);
  const ref = /^ref: (\S+)\tHEAD$/m.exec(answer?.text ?? "")?.[1];
  return ref && branchName(ref);
}

async function guessDefault(repo: Repo): Promise<DefaultBranch | undefined> {
  const [first] = await listCheckouts(repo);
  const usual = "it is the usual name, and no remote says otherwise";
  const candidates = [
    {
      name: first?.isBare && await currentBranch(repo.git.at(first.path)),
      reason: "the bare repository's HEAD names it",
    },
    { name: "main", reason: usual },
    { name: "master", reason: usual },
    { name: await currentBranch(repo), reason: "it is checked out, and no remote says otherwise" },
  ].filter((each): each is DefaultBranch => !!each.name);
  const local = await listBranches(repo, candidates.map(({ name }) => name));
  return candidates.find(({ name }) => local.some((branch) => branch.name === name));
}

import { messageOf } from "../../base/errors.ts";
import type { BaseRefresh } from "../../contract/tasks/tasks.ts";
import { baseMissing } from "../errors.ts";
import { type Repo, TIMEOUTS } from "../git.ts";
import { type Branch, findBranch, isAncestor, type Upstream } from "../refs.ts";
import { type FastForward, fastForward } from "./fast-forward.ts";
import { unlessSilent } from "./silence.ts";

interface Start {
  /** The commit that a new task starts from. */
  sha: string;
  refresh: BaseRefresh;
}

/** Brings a base branch up to date with its upstream as far as is safe. A failed fetch is no error. */
export async function refreshBase(
  repo: Repo,
  before: Branch,
  options: { fetch: boolean; signal?: AbortSignal },
): Promise<Start> {
  if (!options.fetch) return unfetched(before, { result: "disabled" });
  if (!before.upstream) return unfetched(before, { result: "no_upstream" });

  const { remote, ref } = before.upstream;
  let fetched: string;
  try {
    fetched = await fetchUpstream(repo, before.upstream, options.signal);
  } catch (error) {
    return unfetched(before, { result: "error", remote, ref, error: messageOf(error) });
  }
  // A fetch can take a minute, in which the user may have committed.
  const [sha, fast_forward] = await catchUp(repo, await requireBase(repo, before.name), fetched);
  return { sha, refresh: { fetch: { result: "fetched", remote, ref }, fast_forward } };
}

async function requireBase(repo: Repo, base: string): Promise<Branch> {
  const branch = await findBranch(repo, base);
  if (!branch) throw baseMissing(repo.path, base);
  return branch;
}

function unfetched(base: Branch, fetch: BaseRefresh["fetch"]): Start {
  return { sha: base.commit, refresh: { fetch, fast_forward: { result: "not_attempted" } } };
}

/** Reads the result from the tracking ref, since FETCH_HEAD is shared with the user's fetches. */
export async function fetchUpstream(repo: Repo, upstream: Upstream, signal?: AbortSignal) {
  const { remote, ref, tracking } = upstream;
  if (remote !== ".") {
    const only = ["--no-tags", "--no-prune", "--no-recurse-submodules", "--no-write-fetch-head"];
    const args = ["fetch", "--quiet", ...only, "--", remote, `+${ref}:${tracking}`];
    const fetch = () => repo.must(args, { timeoutMs: TIMEOUTS.remote, signal });
    await unlessSilent(repo, { remote, signal }, fetch);
  }
  return (await repo.must(["rev-parse", "--verify", `${tracking}^{commit}`])).text;
}

async function catchUp(repo: Repo, base: Branch, fetched: string): Promise<[string, FastForward]> {
  const local = base.commit;
  if (local === fetched) return [local, { result: "up_to_date" }];
  if (await isAncestor(repo, fetched, local)) {
    return [local, { result: "skipped", reason: "local_ahead" }];
  }
  if (!await isAncestor(repo, local, fetched)) {
    // Starting from the upstream would leave out whatever has just landed.
    return [local, { result: "skipped", reason: "diverged" }];
  }
  return [fetched, await fastForward(repo, { branch: base.name, from: local, to: fetched })];
}

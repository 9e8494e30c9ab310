import { messageOf } from "../../base/errors.ts";
import { after } from "../../base/timer.ts";
import { baseMissing } from "../../git/errors.ts";
import { findBranch, findCommit, isAncestor, type Upstream } from "../../git/refs.ts";
import { fetchUpstream } from "../../git/remote/refresh.ts";
import { NOTICEABLE_MS } from "../../workspaces/fresh-base.ts";
import { type Landing, locked } from "./landing.ts";

/**
 * Where the base is, and the commit to build on. That is its upstream if the base is merely behind,
 * as for a new task: landing on the stale tip would leave the two diverged.
 */
export async function baseTip(landing: Landing): Promise<{ from: string; onto: string }> {
  const { repo, task: { workspace: { base_branch: name } }, services } = landing;
  const base = await findBranch(repo, name);
  const upstream = services.config().fetch_base_branch && base?.upstream;
  const fetched = upstream && await fetchOrRecall(landing, upstream);
  // A fetch takes long enough for the base to move.
  const from = (upstream ? await findBranch(repo, name) : base)?.commit;
  if (!from) throw baseMissing(repo.path, name);
  if (!fetched || await isAncestor(repo, fetched, from)) return { from, onto: from };
  if (await isAncestor(repo, from, fetched)) {
    landing.say(`${name} is behind its upstream, and will catch up with it.`);
    return { from, onto: fetched };
  }
  landing.say(`${name} and its upstream have diverged; you will have to pull before you push.`);
  return { from, onto: from };
}

async function fetchOrRecall(landing: Landing, upstream: Upstream) {
  const { repo, signal, say } = landing;
  try {
    using _timer = after(NOTICEABLE_MS, () => say(`Waiting for a fetch from ${upstream.remote}.`));
    return await locked(landing, () => fetchUpstream(repo, upstream, signal));
  } catch (error) {
    signal.throwIfAborted();
    say(`Going on without fetching: ${messageOf(error)}`);
    return await findCommit(repo, upstream.tracking);
  }
}

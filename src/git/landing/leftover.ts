// What a task's branch holds that its base does not, and so would go if it were deleted.
import { changesBetween, changesMadeBy, isDeletion } from "../changes.ts";
import { listPaths } from "../errors.ts";
import type { Repo } from "../git.ts";
import { commitsBeyond, filesOf } from "../objects.ts";
import { type Branch, branchRef } from "../refs.ts";
import { differ } from "./commit.ts";
import { isOnBase } from "./merged.ts";
import { fateOf, findUnlanded, type History, newestTip } from "./unlanded.ts";

/**
 * Why the branch does not count as merged, or undefined if it does. The stand-in commits that it
 * starts from are other tasks' work, and what it has merged of the base is the base's.
 */
export async function whyUnmerged(repo: Repo, branch: Branch, history: History) {
  const { baseBranch, baseSha, starts = [], moves = [] } = history;
  const base = await newestTip(repo, baseBranch);
  if (!base) return `its base, ${baseBranch}, is gone`;
  const tip = branch.commit;
  const head = branchRef(branch.name);
  const { from, kept } = await findUnlanded(repo, { ...history, head });

  const left = (await changesBetween(repo, from, tip)).map(({ path }) => path);
  if (left.length > 0 && !await isOnBase(repo, base, { from, to: tip })) {
    const lack = `${baseBranch} lacks its changes to ${listPaths(left)}`;
    const last = moves.at(-1);
    const isUndone = last && await fateOf(repo, last, base).catch(() => "dropped") !== "kept";
    return isUndone ? `its landing was taken back, so ${lack}` : lack;
  }

  const others = [base, baseSha, ...starts];
  const later = await commitsBeyond(repo, ["--no-merges", "--topo-order", tip], [
    ...others,
    ...kept.map(({ tip }) => tip),
  ]);
  // Its diff says nothing of a change that it made and took back.
  if (later.length > 0 && !await differ(repo, `${later.at(-1)}^`, later[0]!)) {
    return `${baseBranch} lacks some, which together change nothing`;
  }

  const places = moves.flatMap(({ excluded = [] }) => excluded);
  const excluded = await committedUnder(
    repo,
    places,
    await commitsBeyond(repo, [tip], others),
    base,
  );
  return excluded.length > 0 ? `its landing excluded ${listPaths(excluded)}` : undefined;
}

/** The files at `places` that `commits` wrote, and that `base` does not have as they wrote them. */
async function committedUnder(repo: Repo, places: string[], commits: string[], base: string) {
  if (places.length === 0) return [];
  const onBase = await filesOf(repo, base);
  const written = (await changesMadeBy(repo, commits)).filter((change) => !isDeletion(change));
  // Newest first, so the map keeps the last version of each.
  const newest = new Map(written.reverse().map(({ path, blob }) => [path, blob]));
  return [...newest.keys()]
    .filter((path) => places.some((place) => place === "." || `${path}/`.startsWith(`${place}/`)))
    .filter((path) => onBase.get(path) !== newest.get(path));
}

// Telling a change that was taken back from one that later work has replaced.
import { type Comparison, hasChange, reversed } from "../apply-change.ts";
import { changesBetween, changesMadeBy } from "../changes.ts";
import type { Repo } from "../git.ts";

/** Enough of a change's files to find the commit by, on a command line of any system. */
const MOST_PATHS = 50;

const SAYS_REVERT = /^Revert\b|This reverts commit/m;
const LANDED_BY_VINCENT = /^Vincent-Task: \d+$/m;

/**
 * Whether the commits of `base` after `since` have taken a change back. That nothing is left of it
 * does not prove so: moving or replacing the files that it added leaves nothing either.
 */
export async function isUndone(repo: Repo, base: string, change: Comparison, since: string) {
  if (!await hasChange(repo, base, reversed(change))) return false;
  const own = (await changesBetween(repo, change.from, change.to)).map(({ path }) => path);
  const paths = own.slice(0, MOST_PATHS).map((path) => `:(literal)${path}`);
  const newest = async (...flags: string[]) => {
    const args = ["rev-list", "-1", "--format=%B", ...flags, base, `^${since}`, "--", ...paths];
    return (await repo.must(args)).text;
  };
  const last = await newest();
  const commit = /^commit (\w+)/.exec(last)?.[1];
  // A landing by merge has its trailer on the merge commit.
  const messages = `${last}\n${await newest("--first-parent")}`;
  if (!commit || SAYS_REVERT.test(messages)) return true;
  if (LANDED_BY_VINCENT.test(messages)) return false;
  const made = await changesMadeBy(repo, [commit]);
  return !made.some(({ added, path }) => added && !own.includes(path));
}

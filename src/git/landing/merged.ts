import { type Comparison, hasChange } from "../apply-change.ts";
import type { Repo } from "../git.ts";
import { commitsLackedBy } from "../objects.ts";
import { findCommit } from "../refs.ts";
import { makeScaffold } from "./commit.ts";
import { isUndone } from "./undone.ts";

/** Whether the commit `base` has the whole of a change: merged, rebased or squashed, by anybody. */
export async function isOnBase(repo: Repo, base: string, change: Comparison): Promise<boolean> {
  if (await hasChange(repo, base, change)) return true;
  // Later commits may have built over it. Then one of the base's still has the same patch.
  const from = await findCommit(repo, change.from);
  if (!from) return false;
  const squashed = await makeScaffold(repo, change.to, [from], "A task's work");
  if ((await commitsLackedBy(repo, base, squashed, [from])).length > 0) return false;
  return !await isUndone(repo, base, change, from);
}

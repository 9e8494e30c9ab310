import { runResolver } from "../../engine/run/resolver.ts";
import { listPaths } from "../../git/errors.ts";
import type { Landing } from "./landing.ts";
import { Refusal } from "./refusal.ts";
import { workplaceFor } from "./scratch.ts";
import { againIfPodLost } from "../../process/cluster/errors.ts";

const SITUATION = `The work of the task below is being merged into its base branch, and the merge \
that is open in this worktree has conflicts. HEAD is the base; the other side is the task.`;

export function conflictRefusal({ task }: Landing, paths: string[]): Refusal {
  const cause = `Task ${task.id} and ${task.workspace.base_branch} conflict in: ${
    listPaths(paths)
  }`;
  const hint = `Have an agent try: vincent task land ${task.id} --resolve\n` +
    `To review its resolution before it lands: vincent task sync ${task.id} --resolve`;
  return new Refusal("merge_conflict", cause, hint, paths);
}

/** Returns once the scratch worktree's files hold a resolution of the open merge of `commit`. */
export async function resolveConflict(landing: Landing, commit: string, paths: string[]) {
  const { task, signal } = landing;
  const refusal = conflictRefusal(landing, paths);
  if (!landing.claim().resolve) throw refusal;
  const cause = refusal.message;
  landing.say(cause);
  landing.note({ phase: "resolving" });
  const fault = await againIfPodLost(async () => {
    await using workplace = await workplaceFor(landing, signal);
    return await runResolver(landing, workplace, { situation: SITUATION, commit, paths });
  }, signal);
  if (fault === undefined) return landing.note({ phase: "merging" });
  const hint = `Resolve it on the task's branch: vincent task sync ${task.id} --resolve`;
  throw new Refusal("merge_conflict", `${cause}\n${fault}`, hint, paths);
}

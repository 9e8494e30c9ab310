import { statePhrase } from "../../../display/states.ts";
import { branchCommit } from "../../../git/branches.ts";
import { isMerged } from "../../../git/merge.ts";
import type { TaskRecord } from "../../../store/task-record.ts";
import type { Site } from "../../run/site.ts";
import { isAtWork, isFinished, type LaneState } from "./lanes.ts";
import { hasLeftovers } from "./leftovers.ts";

interface Survey {
  /** Why lanes cannot be merged, a line each. */
  failures: string[];
  /** Finished, with work that the parent lacks. */
  unmerged: TaskRecord[];
}

/** Asks git where the settled lanes stand. It changes nothing. */
export async function survey(lanes: LaneState[], site: Site): Promise<Survey> {
  const found: Survey = { failures: [], unmerged: [] };
  for (const state of lanes) {
    const { child } = state;
    if (!child || isAtWork(state)) continue;
    const name = `Lane "${child.lane_id}" (task ${child.id})`;
    if (!isFinished(state)) {
      found.failures.push(`${name} is ${statePhrase(child.state)}, not done.`);
      continue;
    }
    const tip = await branchCommit(site.worktree, child.workspace.branch);
    // Archiving deletes a branch only if it is empty.
    if (!tip && child.state === "archived") continue;
    if (!tip) found.failures.push(`${name} has lost its branch, ${child.workspace.branch}.`);
    else if (
      !await isMerged(site.worktree, child.workspace.branch) || await hasLeftovers(child, site)
    ) {
      found.unmerged.push(child);
    }
  }
  return found;
}

import { branchCommit } from "../../../git/branches.ts";
import { listPaths } from "../../../git/errors.ts";
import {
  abortMerge,
  concludeMerge,
  filesWithConflictMarkers,
  laneMergeMessage,
  mergeBranch,
  type MergePlan,
  openMerge,
  reopenConflicts,
  uncommitMerge,
} from "../../../git/merge.ts";
import { assertOnBranch } from "../../../git/status.ts";
import type { Resolving, TaskRecord } from "../../../store/task-record.ts";
import type { AgentStep, FanOutStep } from "../../../workflow/model.ts";
import { visit } from "../../run/guard.ts";
import { type Block, block, type Delay, type Outcome } from "../../run/outcome.ts";
import type { Site } from "../../run/site.ts";
import { isCostBlock, isCostLimit } from "../../run/spending.ts";
import type { FanOut, LaneState } from "./lanes.ts";
import { noteProgress, progressOf } from "./round.ts";

/** Gives what keeps the round from going on, if anything does. */
export async function mergeLane(
  child: TaskRecord,
  step: FanOutStep,
  site: Site,
): Promise<Block | Delay | undefined> {
  const { worktree } = site;
  const message = laneMergeMessage(child.lane_id!, child.id);
  const merge = await mergeBranch(worktree, child.workspace.branch, message);
  if (merge.kind === "merged") return undefined;

  const resolver = step.merge?.agent;
  const { outcome, fault } = resolver
    ? await resolve(resolver, { branch: child.workspace.branch, message }, merge.paths, site)
    : { outcome: undefined, fault: "" };
  // A resolver that could not finish gets the merge made afresh, as after a crash.
  if (outcome && fault !== undefined && couldNotFinish(outcome)) {
    noteProgress(site, { resolving: undefined });
    await abortMerge(worktree);
    return outcome;
  }
  if (fault === undefined) {
    await commitResolution(site);
    return outcome && isCostBlock(outcome) ? outcome : undefined;
  }
  // Whatever a failed resolver staged must not pass for a person's resolution.
  if (resolver) await reopenConflicts(worktree, merge.paths);
  await leaveForPerson(site);
  const cause = `Lane "${child.lane_id}" (task ${child.id}) conflicts in: ${
    merge.paths.join(", ")
  }`;
  return block("merge_conflict", `${cause}\n${fault}`.trim());
}

function couldNotFinish(outcome: Outcome): outcome is Block | Delay {
  if (outcome.kind !== "block") return outcome.kind === "delay";
  return isCostLimit(outcome.reason) || outcome.reason === "usage_limit" ||
    outcome.reason === "service_unavailable";
}

/**
 * Commits a merge that is resolved, and takes back one that a crash left unresolved or whose lane
 * was dropped. A merge of anything but a lane is somebody's own work.
 */
export async function settleOpenMerge(fan: FanOut, site: Site): Promise<Block | undefined> {
  const { worktree } = site;
  const { conflict, resolving } = progressOf(site);
  // After a person's retry, a commit may be theirs and not the resolver's.
  if (resolving && resolving.since >= site.task.retry_floor) {
    await uncommitMerge(worktree, resolving);
  }
  const open = await openMerge(worktree);
  const resolved = open && await wasResolved(open.commit, fan.step, site);
  // Forgotten before the merge is, so that it never vouches for a later one.
  if (resolving && !resolved) noteProgress(site, { resolving: undefined });
  if (!open || await isTipOf(fan.dropped, open.commit, site)) await abortMerge(worktree);
  else if (resolved) await commitResolution(site);
  else if (open.commit !== conflict) {
    if (await isTipOf(fan.lanes, open.commit, site)) await abortMerge(worktree);
  } else if (open.unmerged.length > 0) {
    return block("merge_conflict", `These files are still unmerged: ${listPaths(open.unmerged)}`);
  } else await concludeMerge(worktree, { stageAll: false });
  if (conflict) noteProgress(site, { conflict: undefined });
  return undefined;
}

/** Whether a resolver had succeeded when the daemon died, and need not be paid for again. */
async function wasResolved(commit: string, step: FanOutStep, site: Site): Promise<boolean> {
  const { resolving } = progressOf(site);
  if (!resolving || !step.merge?.agent) return false;
  return await branchCommit(site.worktree, resolving.branch) === commit &&
    await faultOf(step.merge.agent, resolving, site) === undefined;
}

async function resolve(
  resolver: AgentStep,
  merge: Omit<MergePlan, "onto">,
  paths: string[],
  site: Site,
) {
  const { worktree, task } = site;
  const onto = (await branchCommit(worktree, task.workspace.branch))!;
  const resolving = { ...merge, onto, paths, since: site.journal.lastId };
  noteProgress(site, { resolving });
  // Each conflict is new work, whatever the resolver has done before in this round.
  const own = { ...site, conflicts: paths, staleUpTo: resolving.since, guard: undefined };
  const outcome = await visit({ ...resolver, retry_backoff: 0 }, own);
  await assertOnBranch(worktree, task.workspace.branch);
  // Ancestry says what is merged, so a commit of the resolver's own would pass unchecked.
  await uncommitMerge(worktree, resolving);
  return { outcome, fault: await faultOf(resolver, resolving, site) };
}

/** Why the conflict still stands, if it does. */
async function faultOf(resolver: AgentStep, { paths, since }: Resolving, site: Site) {
  const run = site.journal.of(resolver.id, site).findLast(({ id }) => id > since);
  if (run?.state !== "succeeded") return run?.failure_detail ?? "";
  if (!await openMerge(site.worktree)) {
    return "The resolver abandoned the merge. A retry starts it again.";
  }
  const marked = await filesWithConflictMarkers(site.worktree, paths);
  if (marked.length > 0) return `The resolver left conflict markers in: ${marked.join(", ")}`;
}

async function commitResolution(site: Site): Promise<void> {
  try {
    await concludeMerge(site.worktree, { stageAll: true });
  } catch (error) {
    // A hook's refusal is no reason to pay for the resolution again.
    await leaveForPerson(site);
    throw error;
  }
  noteProgress(site, { resolving: undefined });
}

/** Notes which merge is open, so that it is never mistaken for a crash's and aborted. */
async function leaveForPerson(site: Site): Promise<void> {
  noteProgress(site, { conflict: (await openMerge(site.worktree))?.commit, resolving: undefined });
}

async function isTipOf(lanes: LaneState[], commit: string, { worktree }: Site): Promise<boolean> {
  for (const { child } of lanes) {
    if (child && await branchCommit(worktree, child.workspace.branch) === commit) return true;
  }
  return false;
}

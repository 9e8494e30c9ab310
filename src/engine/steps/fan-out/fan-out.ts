import { assertOnBranch } from "../../../git/status.ts";
import type { FanOutStep } from "../../../workflow/model.ts";
import { ADVANCE, type Outcome, type Park } from "../../run/outcome.ts";
import type { Site } from "../../run/site.ts";
import { joinLanes } from "./join.ts";
import { type FanOut, isAtWork, isFinished, planFanOut, readyLanes } from "./lanes.ts";
import { noteProgress, openRoundRun } from "./round.ts";
import { spawnLane } from "./spawn.ts";

/**
 * One admission: merge the lanes that are done, start those that are ready, and park. The children
 * say what has started and git says what is merged, so a crash anywhere only repeats the asking.
 */
export async function runFanOut(step: FanOutStep, site: Site): Promise<Outcome> {
  const fan = planFanOut(step, site);
  if ("kind" in fan) return fan;
  await assertOnBranch(site.worktree, site.task.workspace.branch);
  if (!fan.eager && fan.lanes.some(isAtWork)) return park(fan, [], site);

  const joined = await joinLanes(fan, site);
  if (joined.kind !== "advance") return joined;
  return fan.lanes.every(isFinished) ? ADVANCE : park(fan, readyLanes(fan.lanes), site);
}

function park(fan: FanOut, starting: FanOut["lanes"], site: Site): Park {
  return {
    kind: "park",
    state: "awaiting_children",
    commit() {
      openRoundRun(fan, site);
      for (const lane of starting) spawnLane(lane, fan.step, site);
      noteProgress(site, { settledSeen: fan.eager ? fan.settled : undefined });
    },
  };
}

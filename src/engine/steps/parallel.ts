import type { ParallelStep, Step } from "../../workflow/model.ts";
import { enter } from "../run/guard.ts";
import { ADVANCE, type Outcome, withinTimeout } from "../run/outcome.ts";
import type { Site } from "../run/site.ts";
import { isCostBlock } from "../run/spending.ts";

type Member = { step: Step; site: Site };

export function runParallel(group: ParallelStep, site: Site): Promise<Outcome> {
  return withinTimeout(group, site.signal, async (signal) => {
    const members: Member[] = [];
    for (const step of group.steps) {
      const entry = enter(step, { ...site, signal, guard: undefined });
      if (entry.kind === "block") return entry;
      if (entry.kind === "run") members.push({ step, site: entry.site });
    }
    const width = group.max_parallel ?? site.services.config().parallel.max_parallel;
    return combine(await runAll(members, width));
  });
}

/** Outcomes in declared order. A failure cancels no sibling, but past a cost cap none starts. */
async function runAll(members: Member[], width: number): Promise<Outcome[]> {
  const outcomes = members.map((): Outcome => ADVANCE);
  const queue = members.entries();
  const worker = async () => {
    for (const [i, { step, site }] of queue) {
      if (outcomes.some(isCostBlock)) return;
      outcomes[i] = await site.execute(step, site);
    }
  };
  const workers = Array.from({ length: Math.min(width, members.length) }, worker);
  // No member may still be running when the group is left, even by an exception.
  await Promise.allSettled(workers);
  await Promise.all(workers);
  return outcomes;
}

/** A member that is backing off has not ended, so a sibling's failure waits for its retries. */
function combine(outcomes: Outcome[]): Outcome {
  const failure = outcomes.find((outcome) => outcome.kind === "block");
  const [longestDelay] = outcomes.filter((outcome) => outcome.kind === "delay")
    .filter((delay) => !failure || delay.reason === "retry_backoff")
    .sort((a, b) => b.until - a.until);
  return outcomes.find(isCostBlock) ?? longestDelay ?? failure ?? ADVANCE;
}

// What a cap means for a task.
import { VincentError } from "../../base/errors.ts";
import {
  type Books,
  type Cap,
  capsOn,
  describeCap,
  isExceeded,
  isReached,
  nextDayAt,
  spentDay,
} from "../../runs/spend/caps.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { TASK_CAPS } from "../../task/reasons.ts";
import { amend } from "../transition.ts";
import { type Block, block, type Delay, type Outcome } from "./outcome.ts";
import type { TaskAt } from "./site.ts";

/** What keeps the task from starting an agent now, if a cap does. */
export function heldByCap({ services, task }: TaskAt): Block | Delay | undefined {
  const cap = capsOn(services, { task_id: task.id }).find(isReached);
  if (cap?.reason !== "daily_cost_limit") return blockAt(cap);
  return { kind: "delay", reason: cap.reason, until: nextDayAt() };
}

/** A task that has passed a cap stops for a person, even if it needs no further agent. */
export function overspent({ services, task }: TaskAt): Block | undefined {
  return blockAt(capsOn(services, { task_id: task.id }).find(isExceeded));
}

/** For work that could only be queued to do nothing. */
export function assertBelowCaps(at: TaskAt): void {
  const held = heldByCap(at);
  if (held?.kind !== "block") return;
  throw new VincentError("spend_cap_reached", held.detail, {
    details: { reason: held.reason },
    hint: "Raise the cap first: in config.yaml or, if it is the task's own, with " +
      `vincent task retry ${at.task.id} --max-task-cost-usd AMOUNT`,
  });
}

/** Lets the tasks that wait for the next day go on, if its cap has been raised. */
export function releaseDailyHolds(books: Books): void {
  const waits = (task: TaskRecord) => task.queued_reason === "daily_cost_limit";
  if (spentDay(books)) return;
  for (const task of books.store.tasks.onHold().filter(waits)) {
    amend(books.store, task, { queued_reason: null, admit_not_before: null });
  }
}

export function isCostLimit(reason: string | null): boolean {
  return TASK_CAPS.some((cap) => cap === reason);
}

export function isCostBlock(outcome: Outcome): outcome is Block {
  return outcome.kind === "block" && isCostLimit(outcome.reason);
}

function blockAt(cap?: Cap): Block | undefined {
  return cap && cap.reason !== "daily_cost_limit" ? block(cap.reason, describeCap(cap)) : undefined;
}

import { formatDuration } from "../../base/duration.ts";
import { Clock, Expiry } from "../../runs/clock.ts";
import type { BlockReason, HoldReason } from "../../task/reasons.ts";
import type { TaskChange } from "../transition.ts";

/** The task waits without a slot. `commit` runs in the transaction that parks it. */
export interface Park {
  kind: "park";
  state: "awaiting_gate" | "awaiting_children" | "paused";
  commit?(): TaskChange | void;
}

/** The task goes back to the queue until then. */
export interface Delay {
  kind: "delay";
  reason: HoldReason;
  until: number;
  detail?: string;
}

export interface Block {
  kind: "block";
  reason: BlockReason;
  /** The cause in words. What to do next is added by reason. */
  detail: string;
}

/** What a step tells the interpreter. `stop` and `break` end the sequence that the step is in. */
export type Outcome =
  | { kind: "advance" }
  | { kind: "stop" }
  | { kind: "break" }
  | Park
  | Delay
  | Block;

export const ADVANCE = { kind: "advance" } as const;

export function block(reason: BlockReason, detail: string): Block {
  return { kind: "block", reason, detail };
}

/** Bounds a whole group or loop. Overrunning blocks at once, whatever its members allow. */
export async function withinTimeout(
  step: { id: string; timeout?: number },
  parent: AbortSignal,
  work: (signal: AbortSignal) => Promise<Outcome>,
): Promise<Outcome> {
  if (step.timeout === undefined) return await work(parent);
  const detail = `Step "${step.id}" ran past its timeout of ${formatDuration(step.timeout)}.`;
  const expiry = new Expiry("timeout", detail);
  using clock = new Clock(parent);
  clock.limit(step.timeout, expiry);
  try {
    return await work(clock.signal);
  } catch (error) {
    if (error === expiry) return block("timeout", detail);
    throw error;
  }
}

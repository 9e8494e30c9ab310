import { printedId } from "../base/chat-id.ts";
import { conflict } from "../base/errors.ts";

interface Waiting {
  id: number;
  state: string;
  decision: number;
}

/** Stands for what a task or chat waits on now. Clients only hand it back. */
export function decisionOf({ id, decision }: Waiting): string {
  return `${id}.${decision}`;
}

/** Refuses a decision that was made about an earlier request, gate or block. */
export function assertCurrent(kind: "task" | "chat", waiting: Waiting, seen: string | undefined) {
  if (seen === undefined || seen === decisionOf(waiting)) return;
  throw staleDecision(kind, waiting);
}

export function staleDecision(kind: "task" | "chat", { id, state }: Omit<Waiting, "decision">) {
  return conflict(
    `${kind} ${printedId(kind, id)} has moved on since you looked, so nothing was decided`,
    {
      details: { state, reason: "stale_decision" },
      hint: `See what it waits on now: vincent ${kind} show ${printedId(kind, id)}`,
    },
  );
}

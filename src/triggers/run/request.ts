import { ERROR_STATUS, messageOf, VincentError } from "../../base/errors.ts";
import type { Judgement, Refusal, TriggerRequest } from "../../contract/triggers.ts";

/**
 * Performs a request as its route would, and throws what that would answer. `alongside` is called
 * inside the transaction that makes the change.
 */
export type Send = (
  request: Pick<TriggerRequest, "type" | "task_id" | "body"> & { idempotencyKey?: string },
  alongside: (taskId: number) => void,
) => Promise<void>;

interface Failure {
  outcome: "refused" | "error";
  detail: string;
  refusal?: Refusal;
}

class Accepted extends Error {}

/**
 * Throws what sending the event's request would, and changes nothing: the request is really made,
 * and its transaction is rolled back once every check has passed.
 */
export async function rehearse(send: Send, judgement: Judgement): Promise<void> {
  const request = judgement.action!;
  try {
    await send(request, () => {
      throw new Accepted();
    });
  } catch (error) {
    if (error instanceof Accepted) return;
    // Its task is unfinished now, but will have been cancelled by then.
    const isEarly = isRefusal(error) && error.details?.state !== undefined &&
      toCancel(judgement).some((id) => id === request.task_id);
    if (!isEarly) throw error;
  }
}

/** The tasks that `cancel_previous` ends first. A retry or a cancel needs its own as it is. */
export function toCancel({ would_cancel, in_flight = [], action }: Judgement): number[] {
  if (!would_cancel) return [];
  return in_flight.filter((id) => action?.type === "follow_up" || id !== action?.task_id);
}

export function failureOf(error: unknown): Failure {
  if (!isRefusal(error)) return { outcome: "error", detail: messageOf(error) };
  const { code, message, details, hint } = error;
  return { outcome: "refused", detail: message, refusal: { code, details, hint } };
}

export function isRefusal(error: unknown): error is VincentError {
  return error instanceof VincentError && ERROR_STATUS[error.code] < 500;
}

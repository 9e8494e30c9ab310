import { ERROR_STATUS, messageOf, VincentError } from "../../base/errors.ts";
import type { Judgement, TriggerRequest } from "../../contract/triggers.ts";
import { sha256 } from "../../disk/sha256.ts";
import { GitHubError } from "../../github/errors.ts";
import type { Store } from "../../store/store.ts";
import type { DeliveryRecord, NewDelivery } from "../../store/triggers/ledger.ts";
import type { Trigger, TriggerEvent } from "../file/model.ts";
import { judge, type Verdict } from "../judge/judge.ts";
import { historyOf } from "./history.ts";
import { hold } from "./holding.ts";

/**
 * Performs a request as its route would, and throws what that would answer. `alongside` is called
 * inside the transaction that makes the change.
 */
export type Send = (
  request: Pick<TriggerRequest, "type" | "task_id" | "body"> & { idempotencyKey?: string },
  alongside: (taskId: number) => void,
) => Promise<void>;

interface Post {
  store: Store;
  send: Send;
}

export interface DeliveryOptions {
  /** The group that held the event. */
  releasedFrom?: string;
  /** Moves the source past the event, in the transaction that records it. */
  settle?(): void;
  /** The event will be offered again unless it is settled, so it can outwait an outage. */
  canWait?: boolean;
}

export interface Delivered {
  judgement: Judgement;
  row: DeliveryRecord;
  /** Whether a request was sent, whatever its answer. */
  sent: boolean;
  /** The trouble for which the event was left unsettled. */
  outage?: GitHubError;
}

type Recorded = Pick<Delivered, "row" | "outage">;
type Recorder = (facts: Partial<NewDelivery>, failure?: unknown) => Recorded;

/**
 * Judges an event and acts on it. The change to the task, the ledger row and the used key commit
 * together, so a crash leaves all of them or none. Throws if the event cannot be recorded.
 */
export async function deliver(
  post: Post,
  trigger: Trigger,
  event: TriggerEvent,
  options: DeliveryOptions = {},
): Promise<Delivered> {
  const { store } = post;
  const verdict = judge(trigger, event, historyOf(store, trigger), options.releasedFrom);
  const { judgement } = verdict;
  const record: Recorder = (facts, failure) =>
    store.transaction(() => {
      const draft = { ...draftOf(trigger, verdict, options), ...facts };
      const row = store.ledger.record(draft, verdict.group);
      if (row.outcome === "queued") hold(store, row, event, judgement.action?.task_id);
      if (row.outcome === "fired") announce(store, trigger, row);
      const outage = options.canWait ? outageBehind(failure) : undefined;
      if (!outage) options.settle?.();
      return { row, outage };
    });
  const sent = judgement.outcome === "fired";
  const { row, outage } = sent
    ? await store.events.by(`trigger:${trigger.id}`, () => fire(post, trigger, judgement, record))
    : record({});
  return { judgement: { ...judgement, outcome: row.outcome }, row, sent, outage };
}

function draftOf(trigger: Trigger, verdict: Verdict, options: DeliveryOptions): NewDelivery {
  const { event_id, dedupe_key = "", concurrency_key = options.releasedFrom, outcome } =
    verdict.judgement;
  const { detail } = verdict;
  return { trigger_id: trigger.id, event_id, dedupe_key, concurrency_key, outcome, detail };
}

async function fire({ send }: Post, trigger: Trigger, judgement: Judgement, record: Recorder) {
  const superseded = judgement.would_cancel ? judgement.in_flight! : [];
  const superseded_task_id = superseded.at(-1);
  const digest = sha256(judgement.dedupe_key!);
  const idempotencyKey = `trigger:${trigger.id}:${digest.slice(0, 32)}`;
  let recorded: Recorded | undefined;
  let accepted = false;
  try {
    for (const task_id of superseded) await cancelIfAllowed(send, task_id);
    await send({ ...judgement.action!, idempotencyKey }, (task_id) => {
      accepted = true;
      recorded = record({ task_id, superseded_task_id });
    });
    return recorded!;
  } catch (error) {
    // The request was sound and only the commit failed, so the event must come again.
    if (accepted) throw error;
    return record({ ...failureOf(error), superseded_task_id }, error);
  }
}

async function cancelIfAllowed(send: Send, task_id: number): Promise<void> {
  await send({ type: "cancel", task_id }, () => {}).catch((error) => {
    if (!isRefusal(error)) throw error;
  });
}

function failureOf(error: unknown): Pick<NewDelivery, "outcome" | "detail"> {
  if (!isRefusal(error)) return { outcome: "error", detail: messageOf(error) };
  const { code, message, details, hint } = error;
  return {
    outcome: "refused",
    detail: JSON.stringify({ error: { code, message, details, hint } }),
  };
}

function outageBehind(failure: unknown): GitHubError | undefined {
  const cause = failure instanceof Error && failure.cause;
  return cause instanceof GitHubError && cause.isTransient ? cause : undefined;
}

function isRefusal(error: unknown): error is VincentError {
  return error instanceof VincentError && ERROR_STATUS[error.code] < 500;
}

function announce(store: Store, { id, action, source }: Trigger, row: DeliveryRecord): void {
  const payload = { trigger_id: id, delivery_id: row.id, action: action.type };
  store.events.append("trigger.fired", payload, {
    project_id: source.project,
    task_id: row.task_id!,
  });
}

import type { Judgement, Outcome } from "../../contract/triggers.ts";
import { sha256 } from "../../disk/sha256.ts";
import { GitHubError } from "../../github/errors.ts";
import type { Store } from "../../store/store.ts";
import type { DeliveryRecord, NewDelivery } from "../../store/triggers/ledger.ts";
import type { Trigger, TriggerEvent } from "../file/model.ts";
import { judge, type Verdict } from "../judge/judge.ts";
import { historyOf } from "./history.ts";
import { hold } from "./holding.ts";
import { failureOf, isRefusal, rehearse, type Send, toCancel } from "./request.ts";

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
  /**
   * Takes the writes on which no later verdict depends, to spare each a commit of its own. A crash
   * before `writeDeferred` leaves their events unsettled, so they come again.
   */
  deferred?: (() => void)[];
}

export interface Delivered {
  judgement: Judgement;
  /** Absent if its writing was deferred. */
  row?: DeliveryRecord;
  /** Whether a request was sent, whatever its answer. */
  sent: boolean;
  /** The trouble for which the event was left unsettled. */
  outage?: GitHubError;
}

type Recorded = Pick<Delivered, "row" | "outage"> & { outcome: Outcome };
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
  const { deferred } = options;
  const verdict = judge(trigger, event, historyOf(store, trigger), options.releasedFrom);
  const { judgement } = verdict;
  const record: Recorder = (facts, failure) => {
    const draft = { ...draftOf(trigger, verdict, options), ...facts };
    const { outcome } = draft;
    const outage = options.canWait ? outageBehind(failure) : undefined;
    const write = () => {
      const row = store.ledger.record(draft, verdict.group);
      if (outcome === "queued") hold(store, row, event, judgement.action?.task_id);
      if (outcome === "fired") announce(store, trigger, row);
      if (!outage) options.settle?.();
      return row;
    };
    if (deferred && outcome !== "fired" && outcome !== "queued") {
      deferred.push(write);
      return { outcome, outage };
    }
    return store.transaction(() => {
      writeDeferred(store, deferred);
      return { outcome, outage, row: write() };
    });
  };
  const sent = judgement.outcome === "fired";
  const { outcome, ...recorded } = sent
    ? await store.events.by(`trigger:${trigger.id}`, () => fire(post, trigger, judgement, record))
    : record({});
  return { judgement: { ...judgement, outcome }, sent, ...recorded };
}

/** In order, and in one commit. */
export function writeDeferred(store: Store, deferred: (() => void)[] = []): void {
  if (deferred.length > 0) store.transaction(() => deferred.splice(0).forEach((write) => write()));
}

function draftOf(trigger: Trigger, verdict: Verdict, options: DeliveryOptions): NewDelivery {
  const { event_id, dedupe_key = "", concurrency_key = options.releasedFrom, outcome } =
    verdict.judgement;
  const { detail } = verdict;
  return { trigger_id: trigger.id, event_id, dedupe_key, concurrency_key, outcome, detail };
}

async function fire({ send }: Post, trigger: Trigger, judgement: Judgement, record: Recorder) {
  const superseded = toCancel(judgement);
  let superseded_task_id: number | undefined;
  const digest = sha256(judgement.dedupe_key!);
  const idempotencyKey = `trigger:${trigger.id}:${digest.slice(0, 32)}`;
  let recorded: Recorded | undefined;
  let accepted = false;
  try {
    // Earlier work must not be thrown away for a request that is then refused.
    if (superseded.length > 0) await rehearse(send, judgement);
    superseded_task_id = superseded.at(-1);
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

function outageBehind(failure: unknown): GitHubError | undefined {
  const cause = failure instanceof Error && failure.cause;
  return cause instanceof GitHubError && cause.isTransient ? cause : undefined;
}

function announce(store: Store, { id, action, source }: Trigger, row: DeliveryRecord): void {
  const payload = { trigger_id: id, delivery_id: row.id, action: action.type };
  store.events.append("trigger.fired", payload, {
    project_id: source.project,
    task_id: row.task_id!,
  });
}

import type { Store } from "../../store/store.ts";
import type { HeldHead } from "../../store/triggers/held.ts";
import type { DeliveryRecord } from "../../store/triggers/ledger.ts";
import type { Trigger, TriggerEvent } from "../file/model.ts";

const MAX_HELD = 100;

interface Release {
  event: TriggerEvent;
  group: string;
  /** Stops holding the event, and any that it stands for. */
  settle(): void;
}

/** Keeps the event of a `queued` row until its group is free. */
export function hold(store: Store, row: DeliveryRecord, event: TriggerEvent, target?: number) {
  const { trigger_id, event_id, dedupe_key, last_at } = row;
  store.held.insert({
    trigger_id,
    event_id,
    dedupe_key,
    concurrency_key: row.concurrency_key!,
    target_task_id: target,
    created_at: last_at,
    event: event.data,
  });
  const excess = store.held.of(trigger_id).slice(0, -MAX_HELD);
  supersede(store, excess, `a trigger holds at most ${MAX_HELD} events`);
}

export function supersede(store: Store, events: readonly HeldHead[], detail: string): void {
  for (const { id, trigger_id, event_id, dedupe_key, concurrency_key } of events) {
    store.held.delete(id);
    const outcome = "superseded";
    store.ledger.record({ trigger_id, event_id, dedupe_key, concurrency_key, outcome, detail });
  }
}

/** A held event whose turn has come, if there is one. */
export function nextRelease(store: Store, { id, overrun }: Trigger): Release | undefined {
  for (const [group, held] of Map.groupBy(store.held.of(id), (event) => event.concurrency_key)) {
    const coalesces = overrun === "queue_coalesce";
    const chosen = held.at(coalesces ? -1 : 0)!;
    if (store.ledger.inFlight(id, group, chosen.target_task_id).length > 0) continue;
    return {
      event: { id: chosen.event_id, data: store.held.get(chosen.id)!.event },
      group,
      settle() {
        store.held.delete(chosen.id);
        const passedOver = held.filter((event) => coalesces && store.held.get(event.id));
        supersede(store, passedOver, `the later event ${chosen.event_id} took its place`);
      },
    };
  }
}

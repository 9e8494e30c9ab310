import { timestamp } from "../base/time.ts";
import type { Delivery, TriggerRow } from "../contract/triggers.ts";
import type { Engine } from "../engine/engine.ts";
import type { Store } from "../store/store.ts";
import type { DeliveryRecord } from "../store/triggers/ledger.ts";
import { cursorOwner } from "./file/model.ts";
import { projectOf } from "./file/parse.ts";
import type { TriggerFile } from "./files.ts";
import { troubleOf } from "./trouble.ts";

/** Why a trigger does not run, if it does not. `enabled` is the switch in config.yaml. */
export function disarmedReason({ trigger }: TriggerFile, enabled: boolean): string | undefined {
  if (!trigger) return "the trigger file does not validate";
  if (!trigger.enabled) return "the trigger is disabled";
  if (!enabled) return "triggers.enabled is off in config.yaml";
}

export function triggerRow(engine: Engine, entry: TriggerFile): TriggerRow {
  const { id, file, version, errors, trigger } = entry;
  const disarmed_reason = disarmedReason(entry, engine.config().triggers.enabled);
  return {
    id,
    file,
    version,
    valid: trigger !== undefined,
    errors,
    enabled: trigger?.enabled ?? false,
    armed: !disarmed_reason,
    disarmed_reason,
    trouble: trigger && troubleOf(engine, trigger),
    source_type: trigger?.source.type,
    action_type: trigger?.action.type,
    project_id: projectOf(entry),
    on_fire: trigger?.on_fire,
    permission: trigger?.action.type === "create_task" ? trigger.permission : undefined,
    poll: pollOf(engine.store, entry),
  };
}

function pollOf({ triggerStates, ledger }: Store, { id, trigger }: TriggerFile) {
  const health = triggerStates.health(id);
  const firedAt = ledger.lastFiredAt(id);
  return {
    seeded: triggerStates.isSeeded(id, trigger && cursorOwner(trigger).source),
    last_poll_at: health ? timestamp(health.polled_at) : null,
    ok: health?.error === null,
    error: health?.error ?? undefined,
    last_fire_at: firedAt === null ? null : timestamp(firedAt),
  };
}

export function deliveryJson(row: DeliveryRecord): Delivery {
  return {
    ...row,
    concurrency_key: row.concurrency_key ?? undefined,
    detail: row.detail ?? undefined,
    refusal: row.refusal ?? undefined,
    created_at: timestamp(row.created_at),
    last_at: timestamp(row.last_at),
  };
}

import { createHmac, timingSafeEqual } from "node:crypto";
import { conflict, invalid, VincentError } from "../base/errors.ts";
import { parseRecord } from "../base/json.ts";
import type { Output } from "../contract/operations.ts";
import type { TriggerEvent } from "./file/model.ts";
import { idOf } from "./sources/event.ts";
import type { Triggers } from "./triggers.ts";
import { disarmedReason } from "./view.ts";

/** Delivers an event that was posted to an `http` trigger. */
export async function acceptPush(
  triggers: Triggers,
  id: string,
  body: Uint8Array,
  headers: Headers,
): Promise<Output<"trigger_push">> {
  triggers.refresh();
  const file = triggers.triggerFiles.require(id);
  const source = file.trigger?.source;
  if (source && source.type !== "http") {
    throw invalid(`trigger "${id}" has the source ${source.type}; only http takes pushed events`);
  }
  const armed = triggers.armed(id);
  if (!source || !armed) {
    const reason = disarmedReason(file, triggers.engine.config().triggers.enabled) ??
      "the daemon is stopping";
    throw conflict(`trigger "${id}" is not armed: ${reason}`, { details: { reason } });
  }
  const event = pushedEvent(body, headers, Deno.env.get(source.signature.secret_env));
  const delivered = await armed.deliver(event);
  // The file changed while the event waited its turn, so it meets the new version.
  if (!delivered) return await acceptPush(triggers, id, body, headers);
  const row = delivered.row!;
  return {
    ...delivered.judgement,
    refusal: row.refusal ?? undefined,
    delivery_id: row.id,
    task_id: row.task_id ?? undefined,
    superseded_task_id: row.superseded_task_id ?? undefined,
    detail: row.detail ?? undefined,
  };
}

/** The event in a pushed body, which is not looked at unless `secret` signed it. */
function pushedEvent(body: Uint8Array, headers: Headers, secret?: string): TriggerEvent {
  if (!secret || !isSigned(body, headers.get("x-hub-signature-256") ?? "", secret)) {
    throw new VincentError("unauthorized", "missing or wrong signature", {
      hint: "Sign the body with the secret that the daemon has in the trigger's secret_env.",
    });
  }
  const json = new TextDecoder().decode(body);
  const data = parseRecord(json);
  if (!data) throw invalid("the body must be a JSON object");
  // A number there often names the thing that the event is about, which the header does not.
  const id = typeof data.id === "string" && data.id || headers.get("x-github-delivery") ||
    idOf(data, json);
  if (!id) throw invalid('the event needs an "id", or an X-GitHub-Delivery header');
  return { id, data: { id, ...data } };
}

function isSigned(body: Uint8Array, header: string, secret: string): boolean {
  const hex = /^sha256=([\da-fA-F]{64})$/.exec(header)?.[1];
  const expected = createHmac("sha256", secret).update(body).digest();
  return hex !== undefined && timingSafeEqual(Uint8Array.fromHex(hex), expected);
}

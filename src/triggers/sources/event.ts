import type { TriggerEvent } from "../file/model.ts";

/** The `id` of an event from outside, as text. `json` is the text that `data` was read from. */
export function idOf({ id }: TriggerEvent["data"], json?: string): string {
  if (typeof id === "string") return id;
  if (typeof id !== "number") return "";
  if (Number.isSafeInteger(id) || !json) return String(id);
  // A float would round a long one, and make it the same as its neighbours.
  const asWritten = (_: string, value: unknown, context?: { source?: string }) =>
    typeof value === "number" ? context?.source : value;
  return JSON.parse(json, asWritten).id;
}

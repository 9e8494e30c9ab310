import type { Output } from "../contract/operations.ts";
import type { Outcome } from "../contract/triggers.ts";
import type { Client } from "./client.ts";

interface Wanted {
  id: string;
  outcome?: Outcome;
  rows: number;
  signal: AbortSignal;
}

/** The most that one request gives. */
const PAGE = 1000;

/** A trigger's newest `rows` rows. All are read afresh, since a repeat changes an old one. */
export async function readLedger(client: Client, { id, outcome, rows, signal }: Wanted) {
  const read: Output<"trigger_deliveries"> = { deliveries: [], next_before: null };
  do {
    const limit = Math.min(PAGE, rows - read.deliveries.length);
    const query = { outcome, limit, before: read.next_before ?? undefined };
    const page = await client.call("trigger_deliveries", { id, query, signal });
    read.deliveries.push(...page.deliveries);
    read.next_before = page.next_before;
  } while (read.next_before !== null && read.deliveries.length < rows);
  return read;
}

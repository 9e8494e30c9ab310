/** What every client says of a trigger and of its events. */

import type { Delivery, Outcome, TriggerRow } from "../contract/triggers.ts";
import { formatFindings } from "../workflow/finding.ts";
import { joined } from "./format.ts";
import type { Tone } from "./states.ts";

interface Words {
  tone: Tone;
  label: string;
}

export const OUTCOMES: Record<Outcome, Words> = {
  fired: { tone: "good", label: "Fired" },
  queued: { tone: "active", label: "Queued" },
  seeded: { tone: "quiet", label: "Seeded" },
  filtered: { tone: "quiet", label: "Filtered" },
  deduped: { tone: "quiet", label: "Deduped" },
  superseded: { tone: "quiet", label: "Superseded" },
  rate_limited: { tone: "attention", label: "Rate limited" },
  refused: { tone: "bad", label: "Refused" },
  error: { tone: "bad", label: "Error" },
};

const TROUBLES = { no_secret: "No secret", cannot_fire: "Cannot fire", refusing: "Refusing" };

export function healthOf({ valid, enabled, armed, poll, trouble }: TriggerRow): Words {
  if (!valid) return { tone: "bad", label: "Invalid" };
  if (!enabled) return { tone: "quiet", label: "Disabled" };
  if (!armed) return { tone: "attention", label: "Disarmed" };
  if (poll.error !== undefined) return { tone: "bad", label: "Failing" };
  if (!trouble) return { tone: "good", label: "Armed" };
  return { tone: trouble.kind === "refusing" ? "attention" : "bad", label: TROUBLES[trouble.kind] };
}

/** The first thing that is wrong with a trigger, if any is. */
export function faultOf({ errors, armed, poll, trouble }: TriggerRow): string | undefined {
  if (errors.length > 0) return formatFindings(errors.slice(0, 1));
  if (armed && poll.error !== undefined) return `The last poll failed: ${poll.error}`;
  return trouble && sentence(trouble.message);
}

/** Where the outcome has no detail of its own. */
const REASONS: Partial<Record<Outcome, string>> = {
  seeded: "It was there already when the trigger was armed.",
  deduped: "Its key was used already.",
  queued: "It waited for earlier work.",
};

/** Why an event met its fate. */
export function reasonFor({ outcome, detail }: Delivery): string | undefined {
  return detail ? sentence(detail) : REASONS[outcome];
}

/** A key, a path or a name at its start keeps its spelling. */
export function sentence(text: string): string {
  const begun = text.replace(
    /^(?!if )[a-z]+ /,
    (word) => word[0]!.toUpperCase() + word.slice(1),
  );
  return /[.?!]$/.test(begun) ? begun : `${begun}.`;
}

/** `schedule → create task`. */
export function wiring({ source_type, action_type }: TriggerRow): string {
  return joined(" → ", source_type, action_type).replaceAll("_", " ");
}

/** The values in `after` that a person should confirm, and that `before` had not. */
export function dangersOf(
  keys: { name: string; dangerous?: { value: string; warning: string }[] }[],
  before: Record<string, unknown>,
  after: Record<string, unknown>,
): string[] {
  return keys.flatMap(({ name, dangerous = [] }) =>
    dangerous.filter(({ value }) => String(after[name]) === value && String(before[name]) !== value)
      .map(({ value, warning }) => `${name}: ${value}. ${warning}`)
  );
}

import type { Outcome, TriggerRow } from "../../../contract/triggers.ts";
import type { Tone } from "../../../display/states.ts";
import { Badge, ToneIcon } from "../../ui/feedback/badge.tsx";
import { Notice } from "../../ui/feedback/states.tsx";

/** Most polls and deliveries announce nothing. */
export const REFRESH_MS = 3_000;

function healthOf({ valid, enabled, armed, poll }: TriggerRow): [Tone, string] {
  if (!valid) return ["bad", "Invalid"];
  if (!enabled) return ["quiet", "Disabled"];
  if (!armed) return ["attention", "Not armed"];
  return poll.error === undefined ? ["good", "Armed"] : ["bad", "Failing"];
}

export function HealthBadge({ trigger }: { trigger: TriggerRow }) {
  const [tone, label] = healthOf(trigger);
  return (
    <Badge tone={tone}>
      <ToneIcon tone={tone} />
      {label}
    </Badge>
  );
}

export const OUTCOMES: Record<Outcome, { tone: Tone; label: string }> = {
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

export function OutcomeBadge({ outcome }: { outcome: Outcome }) {
  return <Badge tone={OUTCOMES[outcome].tone}>{OUTCOMES[outcome].label}</Badge>;
}

/** `schedule → create task`. */
export function wiring({ source_type, action_type }: TriggerRow): string | undefined {
  return source_type && action_type && `${source_type} → ${action_type}`.replaceAll("_", " ");
}

export function SwitchedOff() {
  return (
    <Notice tone="attention" title="Triggers are switched off">
      <p>
        None runs until you say <code>vincent config set triggers.enabled true</code>
      </p>
    </Notice>
  );
}

import type { Outcome, TriggerRow } from "../../../contract/triggers.ts";
import { healthOf, OUTCOMES } from "../../../display/trigger.ts";
import { href } from "../../shell/router.ts";
import { Badge, ToneIcon } from "../../ui/feedback/badge.tsx";
import { Notice } from "../../ui/feedback/states.tsx";

/** Most polls and deliveries announce nothing. */
export const REFRESH_MS = 3_000;

export function HealthBadge({ trigger }: { trigger: TriggerRow }) {
  const { tone, label } = healthOf(trigger);
  return (
    <Badge tone={tone}>
      <ToneIcon tone={tone} />
      {label}
    </Badge>
  );
}

export function OutcomeBadge({ outcome }: { outcome: Outcome }) {
  return <Badge tone={OUTCOMES[outcome].tone}>{OUTCOMES[outcome].label}</Badge>;
}

export function SwitchedOff() {
  return (
    <Notice tone="attention" title="Triggers are switched off">
      <p>
        No trigger runs until you{" "}
        <a href={href("/settings", { q: "triggers.enabled" })}>switch them on</a>.
      </p>
    </Notice>
  );
}

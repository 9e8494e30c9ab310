import type { Judgement, Outcome } from "../../../contract/triggers.ts";
import { OUTCOMES, sentence } from "../../../display/trigger.ts";
import { Badge } from "../../ui/feedback/badge.tsx";
import { withControlsNamed } from "../../ui/feedback/controls-named.ts";
import { Facts } from "../../ui/layout/page.tsx";

const WOULD: Partial<Record<Outcome, string>> = {
  fired: "Would fire",
  queued: "Would wait",
  refused: "Would be refused",
  error: "Would fail",
};

/** How far an event would get, and the request that it would become. */
export function Stages({ judgement }: { judgement: Judgement }) {
  const { outcome, matched, dedupe_key: key, in_flight, action, error, refusal } = judgement;
  const body = action?.body && <pre class="code-block">{JSON.stringify(action.body, null, 2)}</pre>;
  return (
    <div class="stack tight stages">
      <p class="row">
        <Badge tone={OUTCOMES[outcome].tone}>{WOULD[outcome] ?? OUTCOMES[outcome].label}</Badge>
        <code class="prose">{judgement.event_id}</code>
      </p>
      {error && (
        <p class="prose">
          {sentence(error)}
          {refusal?.hint && <span class="hint">{withControlsNamed(refusal.hint)}</span>}
        </p>
      )}
      <Facts
        rows={[
          ["Match", matched ? "Yes" : `No: ${judgement.match_miss}`],
          ["Condition", judgement.if_rendered],
          ["Key", key && `${key} (${judgement.would_dedupe ? "already used" : "new"})`],
          ["Overrun", in_flight && `${judgement.overrun}: #${in_flight.join(", #")} unfinished`],
          ["Request", action && <code key="request">{action.method} {action.path}</code>],
          ["Body", body],
        ]}
      />
    </div>
  );
}

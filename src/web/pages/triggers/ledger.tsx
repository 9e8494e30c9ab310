import { useRef } from "preact/hooks";
import { readLedger } from "../../../client/ledger.ts";
import type { Delivery, Outcome } from "../../../contract/triggers.ts";
import { joined } from "../../../display/format.ts";
import { OUTCOMES, reasonFor } from "../../../display/trigger.ts";
import { eventsOf, usePolling, useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { href } from "../../shell/router.ts";
import { Button } from "../../ui/controls/button.tsx";
import { useChoice } from "../../ui/controls/draft.ts";
import { Select } from "../../ui/controls/fields.tsx";
import { withControlsNamed } from "../../ui/feedback/controls-named.ts";
import { Empty, Loaded } from "../../ui/feedback/states.tsx";
import { Panel } from "../../ui/layout/page.tsx";
import { Ago } from "../../ui/layout/time.tsx";
import { OutcomeBadge, REFRESH_MS } from "./health.tsx";

const PAGE = 100;

const FILTERS: Record<string, string> = {
  "": "All outcomes",
  ...Object.fromEntries(Object.entries(OUTCOMES).map(([value, { label }]) => [value, label])),
};

export function Ledger({ id }: { id: string }) {
  const { value, onChange } = useChoice("outcome", FILTERS, "");
  const filter = (
    <Select
      bare
      label="Outcome"
      options={Object.entries(FILTERS)}
      value={value}
      onChange={onChange}
    />
  );
  return (
    <Panel flush title="What became of its events" actions={filter}>
      <Rows key={value} id={id} outcome={value as Outcome || undefined} />
    </Panel>
  );
}

function Rows({ id, outcome }: { id: string; outcome?: Outcome }) {
  const rows = useRef(PAGE);
  const query = useQuery(
    (signal) => readLedger(api, { id, outcome, rows: rows.current, signal }),
    [],
    eventsOf("trigger.fired"),
  );
  usePolling(query, REFRESH_MS);
  function showOlder() {
    rows.current += PAGE;
    query.reload();
  }
  return (
    <Loaded query={query}>
      {({ deliveries, next_before }) =>
        deliveries.length === 0
          ? (
            <Empty title="No events to show">
              <p>Events stay here for 30 days. A dry run tells what one would do.</p>
            </Empty>
          )
          : (
            <>
              <ul class="ledger small">
                {deliveries.map((row) => <Row key={row.id} row={row} />)}
              </ul>
              {next_before !== null && (
                <p class="panel-body">
                  <Button onClick={showOlder}>Show older</Button>
                </p>
              )}
            </>
          )}
    </Loaded>
  );
}

function Row({ row }: { row: Delivery }) {
  const { event_id, dedupe_key: key, task_id: task, superseded_task_id: superseded } = row;
  return (
    <li>
      <span>
        <OutcomeBadge outcome={row.outcome} />
      </span>
      <span class="prose">
        <code>{event_id}</code>
        <span class="hint">
          {joined(
            " · ",
            joined(" ", reasonFor(row), withControlsNamed(row.refusal?.hint ?? "")),
            key && key !== event_id && `key ${key}`,
            superseded && `in place of task #${superseded}`,
          )}
        </span>
        {row.count > 1 && (
          <span class="hint">
            {row.count} times, last <Ago time={row.last_at} />
          </span>
        )}
      </span>
      <span>{task && <a href={href(`/tasks/${task}`)}>Task #{task}</a>}</span>
      <span class="muted numeric">
        <Ago time={row.created_at} />
      </span>
    </li>
  );
}

import type { TriggerRow } from "../../../contract/triggers.ts";
import { joined } from "../../../display/format.ts";
import { faultOf, wiring } from "../../../display/trigger.ts";
import { eventsOf, usePolling, useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { href } from "../../shell/router.ts";
import { Empty, Loaded } from "../../ui/feedback/states.tsx";
import { Entry, useEntryKeys } from "../../ui/layout/entry.tsx";
import { Page } from "../../ui/layout/page.tsx";
import { Ago } from "../../ui/layout/time.tsx";
import { useProjectNames } from "../../ui/task/project-filter.tsx";
import { NewTrigger } from "./create.tsx";
import { HealthBadge, REFRESH_MS, SwitchedOff } from "./health.tsx";

export function TriggersPage() {
  const query = useQuery(
    (signal) => api.call("trigger_list", { signal }),
    [],
    eventsOf("trigger."),
  );
  usePolling(query, REFRESH_MS);
  useEntryKeys("trigger");
  const nameOf = useProjectNames();
  return (
    <Page
      title="Triggers"
      lead="Each starts work from GitHub, the clock, a command or a webhook."
      actions={<NewTrigger />}
    >
      <Loaded query={query}>
        {({ enabled, dir, triggers }) =>
          triggers.length === 0 ? <NoTriggers dir={dir} /> : (
            <>
              {!enabled && <SwitchedOff />}
              <ul class="panel">
                {triggers.map((each) => (
                  <Row key={each.id} trigger={each} project={nameOf(each.project_id)} />
                ))}
              </ul>
            </>
          )}
      </Loaded>
    </Page>
  );
}

function Row({ trigger, project }: { trigger: TriggerRow; project?: string }) {
  const { id, poll } = trigger;
  return (
    <li>
      <Entry
        href={href(`/triggers/${encodeURIComponent(id)}`)}
        title={id}
        about={joined(" · ", project, wiring(trigger), faultOf(trigger))}
      >
        <span class="wide-only">
          {poll.last_fire_at && (
            <>
              fired <Ago time={poll.last_fire_at} />
            </>
          )}
        </span>
        <HealthBadge trigger={trigger} />
      </Entry>
    </li>
  );
}

function NoTriggers({ dir }: { dir: string }) {
  return (
    <Empty title="No triggers yet">
      <p class="prose">
        Each is a YAML file in <code>{dir}</code>
      </p>
      <a class="button" href={href("/new", { workflow: "create-trigger" })}>
        Have an agent write one
      </a>
    </Empty>
  );
}

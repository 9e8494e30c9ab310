import type { Output } from "../../../contract/operations.ts";
import type { Trouble } from "../../../contract/triggers.ts";
import { render } from "../../../display/text.ts";
import { sentence, wiring } from "../../../display/trigger.ts";
import { eventsOf, usePolling, useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { href, type PageProps } from "../../shell/router.ts";
import { useChoice } from "../../ui/controls/draft.ts";
import { withControlsNamed } from "../../ui/feedback/controls-named.ts";
import { Findings } from "../../ui/feedback/findings.tsx";
import { Notice } from "../../ui/feedback/states.tsx";
import { Detail } from "../../ui/layout/detail.tsx";
import { Facts, Page, Panel, Tabs } from "../../ui/layout/page.tsx";
import { Ago } from "../../ui/layout/time.tsx";
import { useProjectNames } from "../../ui/task/project-filter.tsx";
import { DryRun } from "./dry-run.tsx";
import { EditTrigger } from "./edit.tsx";
import { HealthBadge, REFRESH_MS, SwitchedOff } from "./health.tsx";
import { Ledger } from "./ledger.tsx";
import { Delete, Switch } from "./switch.tsx";

type Trigger = Output<"trigger_get">;

const TABS = { ledger: "Ledger", "dry-run": "Dry run", file: "File" };

export function TriggerPage({ params: { id = "" } }: PageProps) {
  const query = useQuery(
    (signal) => api.call("trigger_get", { id, signal }),
    [id],
    eventsOf("trigger."),
  );
  usePolling(query, REFRESH_MS);
  const nameOf = useProjectNames();
  return (
    <Detail noun="trigger" name={id} list={href("/triggers")} query={query}>
      {(trigger) => (
        <Page
          title={id}
          lead={
            <>
              <HealthBadge trigger={trigger} />
              <span>{nameOf(trigger.project_id)}</span>
              <span>{wiring(trigger)}</span>
            </>
          }
          actions={
            <>
              {trigger.valid && <Switch trigger={trigger} onDone={query.reload} />}
              <EditTrigger id={id} onDone={query.reload} />
              <Delete trigger={trigger} />
            </>
          }
        >
          <Findings kind="error" findings={trigger.errors} file={trigger.file} />
          {trigger.enabled && !trigger.armed && <SwitchedOff />}
          {trigger.armed && trigger.poll.error !== undefined && (
            <Notice tone="bad" title="The last poll failed">
              <pre>{render(trigger.poll.error, false)}</pre>
            </Notice>
          )}
          {trigger.trouble && <TroubleNotice {...trigger.trouble} />}
          <Views trigger={trigger} />
        </Page>
      )}
    </Detail>
  );
}

function TroubleNotice({ kind, message, hint }: Trouble) {
  return (
    <Notice tone={kind === "refusing" ? "attention" : "bad"} title={sentence(message)}>
      {hint && <p class="prose">{withControlsNamed(hint)}</p>}
    </Notice>
  );
}

function Views({ trigger }: { trigger: Trigger }) {
  const shown = useChoice("tab", TABS, trigger.valid ? "ledger" : "file").value;
  const tabs = Object.entries(TABS).map(([tab, label]) => ({
    href: href(`/triggers/${encodeURIComponent(trigger.id)}`, { tab }),
    label,
    current: tab === shown,
  }));
  return (
    <>
      <Tabs label="Views of the trigger" tabs={tabs} />
      <div class="with-aside">
        {shown === "ledger" && <Ledger key={trigger.id} id={trigger.id} />}
        {shown === "dry-run" && <DryRun key={trigger.id} trigger={trigger} />}
        {shown === "file" && <Source trigger={trigger} />}
        <About trigger={trigger} />
      </div>
    </>
  );
}

function Source({ trigger: { file, source, errors } }: { trigger: Trigger }) {
  const isFaulty = (number: number) => errors.some(({ line }) => line === number);
  return (
    <Panel flush title={file.split(/[\\/]/).at(-1)}>
      <ol class="source-lines">
        {render(source.trimEnd(), false).split("\n").map((line, at) => (
          <li key={at} class={isFaulty(at + 1) ? "tone-bad" : undefined}>{line}</li>
        ))}
      </ol>
    </Panel>
  );
}

const ON_FIRE = { propose: "Waits, paused, for you", create: "Starts at once" };
const PERMISSIONS = { restricted: "Restricted", workflow: "As the workflow says" };

function About(
  { trigger: { poll, source_type, on_fire, permission, file } }: { trigger: Trigger },
) {
  const when = (time: string | null) => time ? <Ago time={time} /> : "Never";
  return (
    <Panel title="About">
      <Facts
        rows={[
          ["Last poll", source_type !== "http" && when(poll.last_poll_at)],
          ["Last fired", when(poll.last_fire_at)],
          ["Its work", on_fire && ON_FIRE[on_fire]],
          ["Agents", permission && PERMISSIONS[permission]],
          ["File", <code key="file">{file}</code>],
        ]}
      />
    </Panel>
  );
}

import { useState } from "preact/hooks";
import { invalid, messageOf } from "../../../base/errors.ts";
import type { Output } from "../../../contract/operations.ts";
import type { Judgement } from "../../../contract/triggers.ts";
import { joined } from "../../../display/format.ts";
import { pollSummary } from "../../../display/judgement.ts";
import { api } from "../../api/session.ts";
import { Button } from "../../ui/controls/button.tsx";
import { useDraft } from "../../ui/controls/draft.ts";
import { TextField } from "../../ui/controls/fields.tsx";
import { Form } from "../../ui/controls/form.tsx";
import { Empty, Notice } from "../../ui/feedback/states.tsx";
import { Panel } from "../../ui/layout/page.tsx";
import { Stages } from "./stages.tsx";

const MOST_SHOWN = 50;

type Trigger = Output<"trigger_get">;

export function DryRun({ trigger }: { trigger: Trigger }) {
  const { id, valid, source_type, version } = trigger;
  if (!valid) return <Empty title="Fix the file first">Only a valid trigger can be tried.</Empty>;
  return (
    <div class="stack">
      <Sample trigger={trigger} />
      {source_type !== "http" && source_type !== "schedule" && <Poll key={version} id={id} />}
    </div>
  );
}

function Sample({ trigger: { id, version, sample } }: { trigger: Trigger }) {
  const fitting = JSON.stringify(sample, null, 2);
  const draft = useDraft(`trigger-sample.${id}`, { event: fitting });
  const text = draft.values.event;
  const [judged, setJudged] = useState<{ version: string; judgement: Judgement }>();
  async function judge() {
    setJudged(undefined);
    const judgement = await api.call("trigger_test", { id, body: { event: eventIn(text) } });
    setJudged({ version, judgement });
  }
  return (
    <Panel
      title="Try a sample event"
      actions={text !== fitting && (
        <Button
          kind="quiet"
          onClick={draft.forget}
        >
          Start over
        </Button>
      )}
    >
      <Form submit="Judge the event" onSubmit={judge}>
        <TextField
          mono
          rows={Math.min(Math.max(4, fitting.split("\n").length), 14)}
          label="Event"
          hint="A JSON object, which templates see as .Event. Nothing is sent or stored."
          {...draft.text("event")}
        />
      </Form>
      <div role="status" class="dry-result">
        {judged?.version === version && <Stages judgement={judged.judgement} />}
      </div>
    </Panel>
  );
}

function eventIn(text: string): Record<string, unknown> {
  const hint = 'Write one such as { "id": "42", "action": "opened" }';
  const details = { field: "event" };
  let event;
  try {
    event = JSON.parse(text);
  } catch (error) {
    throw invalid(`the event is not JSON: ${messageOf(error)}`, { hint, details });
  }
  if (event && typeof event === "object" && !Array.isArray(event)) return event;
  throw invalid("the event is not a JSON object", { hint, details });
}

function Poll({ id }: { id: string }) {
  const [polled, setPolled] = useState<Output<"trigger_poll">>();
  async function poll() {
    setPolled(undefined);
    setPolled(await api.call("trigger_poll", { id, body: {} }));
  }
  return (
    <Panel title="Try the source">
      <Form submit="Poll now" onSubmit={poll}>
        <p class="muted">
          Really runs the command or listing, and judges what it finds. Nothing is sent or stored.
        </p>
      </Form>
      <div role="status" class="stack dry-result">{polled && <Found polled={polled} />}</div>
    </Panel>
  );
}

function Found({ polled }: { polled: Output<"trigger_poll"> }) {
  const { error, events } = polled;
  if (error !== undefined) return <Notice tone="bad" title={error} />;
  const summary = joined(
    " ",
    pollSummary(polled),
    events.length > MOST_SHOWN && `These are the first ${MOST_SHOWN}.`,
  );
  return (
    <>
      <p>{summary}</p>
      {events.slice(0, MOST_SHOWN).map((each, at) => <Stages key={at} judgement={each} />)}
    </>
  );
}

import { useState } from "preact/hooks";
import type { Output } from "../../../contract/operations.ts";
import { dangersOf } from "../../../display/trigger.ts";
import { useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { href, navigate } from "../../shell/router.ts";
import { Button } from "../../ui/controls/button.tsx";
import { Loaded } from "../../ui/feedback/states.tsx";
import { FormDialog } from "../../ui/layout/dialog.tsx";

type Trigger = Output<"trigger_get">;

/** Sets `enabled` in the trigger's file, after saying what that brings about. */
export function Switch({ trigger, onDone }: { trigger: Trigger; onDone(): void }) {
  // The file as it was when the person was asked: one edited since then is refused.
  const [asked, setAsked] = useState<Trigger>();
  const verb = ({ enabled }: Trigger) => enabled ? "Disable" : "Enable";
  async function flip({ id, version, enabled }: Trigger) {
    const ops = [{ op: "set" as const, path: "enabled", value: String(!enabled) }];
    await api.call("trigger_patch", { id, body: { version, ops } });
    onDone();
  }
  return (
    <>
      <Button onClick={() => setAsked(trigger)}>{verb(trigger)}</Button>
      {asked && (
        <FormDialog
          title={`${verb(asked)} ${asked.id}`}
          submit={verb(asked)}
          onSubmit={() => flip(asked)}
          onClose={() => setAsked(undefined)}
        >
          {asked.enabled
            ? <p>It drops the events that wait, and will not catch up on those that it misses.</p>
            : <Warnings definition={{ ...asked.definition, enabled: true }} />}
        </FormDialog>
      )}
    </>
  );
}

export function Delete({ trigger }: { trigger: Trigger }) {
  const [asked, setAsked] = useState<Trigger>();
  async function remove({ id, version }: Trigger) {
    await api.call("trigger_delete", { id, query: { version } });
    navigate(href("/triggers"), { replace: true });
  }
  return (
    <>
      <Button onClick={() => setAsked(trigger)}>Delete</Button>
      {asked && (
        <FormDialog
          danger
          title={`Delete ${asked.id}`}
          submit="Delete"
          onSubmit={() => remove(asked)}
          onClose={() => setAsked(undefined)}
        >
          <p>Its file is deleted permanently. Its tasks stay.</p>
        </FormDialog>
      )}
    </>
  );
}

function Warnings({ definition }: { definition: Record<string, unknown> }) {
  return (
    <Loaded query={useQuery((signal) => api.call("trigger_schema", { signal }), [])}>
      {({ top_level }) =>
        dangersOf(top_level, {}, definition).map((warning) => <p key={warning}>{warning}</p>)}
    </Loaded>
  );
}

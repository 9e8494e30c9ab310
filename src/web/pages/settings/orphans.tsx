import { useState } from "preact/hooks";
import { size } from "../../../display/format.ts";
import { GC_WORDS, gcSummary, orphanStatus } from "../../../display/maintenance.ts";
import { useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { Check } from "../../ui/controls/fields.tsx";
import { Loaded } from "../../ui/feedback/states.tsx";
import { toast } from "../../ui/feedback/toast.tsx";
import { FormDialog } from "../../ui/layout/dialog.tsx";
import { styled } from "../../ui/output/styled.tsx";

/** Lists what belongs to no task or chat, and then removes it. */
export function RemoveOrphans({ onClose }: { onClose(): void }) {
  const found = useQuery((signal) => api.call("orphan_list", { signal }), []);
  const [force, setForce] = useState(false);
  const orphans = found.data?.orphans ?? [];
  async function remove() {
    const result = await api.call("gc", { body: { force } });
    const errors = result.orphans.flatMap(({ path, error }) => error ? `${path}: ${error}` : []);
    toast([gcSummary(result), ...errors].join("\n"), errors.length > 0 ? "bad" : "good");
  }
  return (
    <FormDialog
      danger
      title="Remove orphans"
      submit="Remove them"
      disabled={orphans.length === 0}
      onSubmit={remove}
      onClose={onClose}
    >
      <Loaded query={found}>
        {() => <p>{orphans.length > 0 ? GC_WORDS : "Everything belongs to a task or a chat."}</p>}
      </Loaded>
      <ul class="stack tight small">
        {orphans.map((orphan) => (
          <li key={orphan.path} class="prose">
            <code>{orphan.path}</code>
            <span class="hint">{size(orphan.bytes)} · {styled(orphanStatus(orphan))}</span>
          </li>
        ))}
      </ul>
      {orphans.some(({ skip_reason }) => skip_reason && skip_reason !== "not_a_directory") && (
        <Check
          label="Also remove the worktrees that may hold unsaved work"
          checked={force}
          onChange={setForce}
        />
      )}
    </FormDialog>
  );
}

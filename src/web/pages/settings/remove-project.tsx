import { useState } from "preact/hooks";
import { openWorkOf } from "../../../client/project.ts";
import type { Project } from "../../../contract/projects.ts";
import { REMOVAL_WORDS } from "../../../display/project.ts";
import { useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { href, navigate } from "../../shell/router.ts";
import { Check } from "../../ui/controls/fields.tsx";
import { Loaded } from "../../ui/feedback/states.tsx";
import { toast } from "../../ui/feedback/toast.tsx";
import { FormDialog } from "../../ui/layout/dialog.tsx";

export function RemoveProject({ project, onClose }: { project: Project; onClose(): void }) {
  const { id, name } = project;
  const open = useQuery(() => openWorkOf(api, id), [id]);
  // The words that were agreed to. Work that has begun since is not discarded unseen.
  const [agreed, setAgreed] = useState<string>();
  async function remove() {
    const force = agreed === await openWorkOf(api, id);
    await api.call("project_delete", { id, query: { force } }).finally(open.reload);
    toast(`Removed ${name}`);
    navigate(href("/settings/projects"), { replace: true });
  }
  return (
    <FormDialog
      danger
      title={`Remove project ${name}`}
      submit="Remove the project"
      disabled={open.data !== "" && (!agreed || agreed !== open.data)}
      onSubmit={remove}
      onClose={onClose}
    >
      <p>{REMOVAL_WORDS.always}</p>
      <Loaded query={open}>
        {(work) =>
          work && (
            <Check
              label={`Discard its ${work}`}
              hint={REMOVAL_WORDS.forced}
              checked={agreed === work}
              onChange={(on) => setAgreed(on ? work : undefined)}
            />
          )}
      </Loaded>
    </FormDialog>
  );
}

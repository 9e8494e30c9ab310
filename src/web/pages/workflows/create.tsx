import { useState } from "preact/hooks";
import type { Body } from "../../../contract/operations.ts";
import { api } from "../../api/session.ts";
import { navigate } from "../../shell/router.ts";
import { Button } from "../../ui/controls/button.tsx";
import { useDraft } from "../../ui/controls/draft.ts";
import { Select, TextField } from "../../ui/controls/fields.tsx";
import { FormDialog } from "../../ui/layout/dialog.tsx";
import { workflowHref } from "./verdict.tsx";

interface NewProps {
  project?: number;
  /** A built-in workflow, whose place the copy takes. */
  from?: string;
}

export function NewWorkflow(props: NewProps) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button kind={props.from ? undefined : "primary"} onClick={() => setOpen(true)}>
        {props.from ? "Copy to edit" : "New workflow"}
      </Button>
      {isOpen && <Creation {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

function Creation({ project, from, onClose }: NewProps & { onClose(): void }) {
  const initial = { name: from ?? "", scope: project ? "project" : "global" };
  const draft = useDraft(`workflow.new.${project}.${from}`, initial);
  async function create() {
    const scope = draft.values.scope as Body<"workflow_create">["scope"];
    const body = { name: draft.values.name.trim(), scope, project_id: project, from };
    navigate(workflowHref(await api.call("workflow_create", { body }), { project }));
  }
  const title = from ? `Copy ${from}` : "New workflow";
  return (
    <FormDialog title={title} submit="Create" draft={draft} onSubmit={create} onClose={onClose}>
      {from
        ? <p>The copy takes the place of the built-in workflow, until you delete it.</p>
        : (
          <TextField
            required
            autofocus
            label="Name"
            placeholder="fix-and-test"
            {...draft.text("name")}
          />
        )}
      <Select
        label="Where"
        options={[
          ["project", "In this project, as a file to commit", !project],
          ["global", "Global, for every project"],
        ]}
        {...draft.text("scope")}
      />
    </FormDialog>
  );
}

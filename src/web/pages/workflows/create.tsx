import { useState } from "preact/hooks";
import { api } from "../../api/session.ts";
import { navigate } from "../../shell/router.ts";
import { Button } from "../../ui/controls/button.tsx";
import { useDraft } from "../../ui/controls/draft.ts";
import { Check, TextField } from "../../ui/controls/fields.tsx";
import { FormDialog } from "../../ui/layout/dialog.tsx";
import { workflowHref } from "./verdict.tsx";

/** Writes a starter, and opens the page that follows its file. */
export function NewWorkflow({ project }: { project?: number }) {
  const [isOpen, setOpen] = useState(false);
  const draft = useDraft("new-workflow", { name: "", isGlobal: false });
  async function create() {
    const { name, isGlobal } = draft.values;
    const project_id = isGlobal ? undefined : project;
    const scope = project_id ? "project" : "global";
    const written = await api.call("workflow_create", {
      body: { name: name.trim(), scope, project_id },
    });
    navigate(workflowHref(written, { project }));
  }
  return (
    <>
      <Button onClick={() => setOpen(true)}>New workflow</Button>
      {isOpen && (
        <FormDialog
          title="New workflow"
          submit="Create"
          draft={draft}
          onSubmit={create}
          onClose={() => setOpen(false)}
        >
          <p class="muted">
            This writes a file with one agent step. Edit it in your editor, and its page follows.
          </p>
          <TextField
            required
            autofocus
            label="Name"
            placeholder="fix-and-test"
            {...draft.text("name")}
          />
          {project && <Check label="For every project" {...draft.flag("isGlobal")} />}
        </FormDialog>
      )}
    </>
  );
}

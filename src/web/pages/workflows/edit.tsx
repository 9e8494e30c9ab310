import { useState } from "preact/hooks";
import type { WorkflowEntry } from "../../../contract/workflows.ts";
import { DELETION_WORDS } from "../../../display/workflow.ts";
import { api } from "../../api/session.ts";
import { href, navigate } from "../../shell/router.ts";
import { Button } from "../../ui/controls/button.tsx";
import { FileEditor } from "../../ui/controls/file-editor.tsx";
import { FormDialog } from "../../ui/layout/dialog.tsx";
import { NewWorkflow } from "./create.tsx";

type Listed = Pick<WorkflowEntry, "name" | "file" | "version">;

export function ChangeWorkflow({ workflow, project }: { workflow: Listed; project?: number }) {
  const [isEditing, setEditing] = useState(false);
  // The version that was on show when the person was asked.
  const [doomed, setDoomed] = useState<string>();
  const { name, file } = workflow;
  if (!file) return <NewWorkflow project={project} from={name} />;
  const query = { file, project_id: project };
  async function remove(version: string) {
    await api.call("workflow_delete", { query: { ...query, version } });
    navigate(href("/workflows", { project }), { replace: true });
  }
  return (
    <>
      <Button onClick={() => setEditing(true)}>Edit</Button>
      <Button onClick={() => setDoomed(workflow.version)}>Delete</Button>
      {isEditing && (
        <FileEditor
          name={`workflow.file.${file}`}
          title={name}
          read={() => api.call("workflow_source", { query })}
          write={(body) => api.call("workflow_write", { query, body })}
          onClose={() => setEditing(false)}
        />
      )}
      {doomed && (
        <FormDialog
          danger
          title={`Delete ${name}`}
          submit="Delete"
          onSubmit={() => remove(doomed)}
          onClose={() => setDoomed(undefined)}
        >
          <p>{DELETION_WORDS}</p>
          <code class="prose">{file}</code>
        </FormDialog>
      )}
    </>
  );
}

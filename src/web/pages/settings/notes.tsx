import { useState } from "preact/hooks";
import { size } from "../../../display/format.ts";
import { useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { Button } from "../../ui/controls/button.tsx";
import { useDraft } from "../../ui/controls/draft.ts";
import { TextField } from "../../ui/controls/fields.tsx";
import { FileEditor } from "../../ui/controls/file-editor.tsx";
import { Loaded } from "../../ui/feedback/states.tsx";
import { FormDialog } from "../../ui/layout/dialog.tsx";
import { Panel } from "../../ui/layout/page.tsx";

/** The scratch notes that a project's agents share, such as a plan. */
export function Notes({ id }: { id: number }) {
  const query = useQuery((signal) => api.call("scratch_list", { id, signal }), [id]);
  const [name, setName] = useState<string>();
  const [adding, setAdding] = useState(false);
  const close = () => (setName(undefined), setAdding(false), query.reload());
  return (
    <Panel title="Notes" actions={<Button onClick={() => setAdding(true)}>New note</Button>}>
      <p class="muted small">Its agents share these, for a plan or the like.</p>
      <Loaded query={query}>
        {({ files }) =>
          files.length > 0 && (
            <div class="row">
              {files.map((file) => (
                <Button
                  key={file.name}
                  title={size(file.size)}
                  onClick={() => setName(file.name)}
                >
                  {file.name}
                </Button>
              ))}
            </div>
          )}
      </Loaded>
      {adding && <NewNote id={id} onClose={close} />}
      {name && (
        <FileEditor
          name={`note.${id}.${name}`}
          title={name}
          read={async () => {
            const { content, version } = await api.call("scratch_read", { id, name });
            return { source: content, version };
          }}
          write={({ source, version }) =>
            api.call("scratch_write", { id, name, body: { content: source, if_version: version } })}
          onClose={close}
        />
      )}
    </Panel>
  );
}

function NewNote({ id, onClose }: { id: number; onClose(): void }) {
  const draft = useDraft(`note.${id}`, { name: "", content: "" });
  const { name, content } = draft.values;
  const body = { content, if_version: "new" };
  return (
    <FormDialog
      title="New note"
      submit="Save"
      draft={draft}
      onSubmit={() => api.call("scratch_write", { id, name: name.trim(), body })}
      onClose={onClose}
    >
      <TextField required autofocus label="Name" placeholder="plan.md" {...draft.text("name")} />
      <TextField mono rows={10} label="Text" {...draft.text("content")} />
    </FormDialog>
  );
}

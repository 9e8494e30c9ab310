import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { conflict } from "../../../base/errors.ts";
import { useQuery } from "../../api/query.ts";
import { Loaded } from "../feedback/states.tsx";
import { toast } from "../feedback/toast.tsx";
import { Dialog } from "../layout/dialog.tsx";
import { useDraft } from "./draft.ts";
import { TextField } from "./fields.tsx";
import { Form } from "./form.tsx";

interface Versioned {
  source: string;
  version: string;
}

interface EditorProps {
  /** That of its draft. */
  name: string;
  title: string;
  read(): Promise<Versioned>;
  /** The daemon refuses unless the file is still at that version. */
  write(file: Versioned): Promise<unknown>;
  onClose(): void;
  /** Shown under the text. */
  children?: ComponentChildren;
}

/** A dialog that edits a file's text, and replaces no version that it has not shown. */
export function FileEditor(props: EditorProps) {
  const query = useQuery(props.read, [props.name]);
  return (
    <Dialog title={props.title} onClose={props.onClose}>
      <Loaded query={query}>{(file) => <Editor {...props} file={file} />}</Loaded>
    </Dialog>
  );
}

function Editor(props: EditorProps & { file: Versioned }) {
  const { name, title, file, read, write, onClose, children } = props;
  // A kept text keeps the version that it was made from, as the file may change meanwhile.
  const draft = useDraft(name, { source: file.source, base: "" });
  const [theirs, setTheirs] = useState<Versioned>();
  const base = draft.values.base || file.version;
  async function save() {
    const present = await read();
    if (present.version !== base) {
      setTheirs(present);
      draft.set({ base: present.version });
      throw conflict("the file has changed since you began", {
        hint: "Its new text is shown above. Save again to replace that with yours.",
      });
    }
    await write({ source: draft.values.source, version: base });
    toast(`Saved ${title}`);
    onClose();
  }
  return (
    <Form submit="Save" draft={draft} onSubmit={save} onCancel={onClose}>
      <div class="file-editor">
        <TextField
          bare
          autofocus
          mono
          rows={18}
          label="Text"
          {...draft.text("source")}
          onChange={(source) => draft.set({ source, base })}
        />
      </div>
      {theirs && <pre class="code-block">{theirs.source}</pre>}
      {children}
    </Form>
  );
}

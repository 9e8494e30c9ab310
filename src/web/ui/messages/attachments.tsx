import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { FILE_LIMIT, fileTooLarge } from "../../../task/messages.ts";
import { api } from "../../api/session.ts";
import { Button } from "../controls/button.tsx";
import type { Draft } from "../controls/draft.ts";
import { toastError } from "../feedback/toast.tsx";

type Attachments = Pick<Draft<object>, "files" | "setFiles">;

/** Sends a draft's files, and gives their ids. An upload serves one request. */
export async function upload({ files }: Attachments): Promise<string[] | undefined> {
  const send = async (body: File) =>
    (await api.call("file_upload", { query: { name: body.name }, body })).id;
  return files.length > 0 ? await Promise.all(files.map(send)) : undefined;
}

/** Lets files be pasted or dropped on the fields inside it, or chosen, and lists them. */
export function Attachable({ to, children }: { to: Attachments; children: ComponentChildren }) {
  const chooser = useRef<HTMLInputElement>(null);
  function take(event: Event, given?: FileList | null) {
    const files = [...given ?? []];
    if (files.length === 0) return;
    event.preventDefault();
    const large = files.filter(({ size }) => size > FILE_LIMIT);
    for (const { name } of large) toastError(fileTooLarge(name));
    to.setFiles([...to.files, ...files.filter((file) => !large.includes(file))]);
  }
  return (
    <div
      class="stack tight"
      // An office program puts a picture of copied text beside the text.
      onPaste={(event) =>
        event.clipboardData?.types.includes("text/rtf") || take(event, event.clipboardData?.files)}
      onDrop={(event) => take(event, event.dataTransfer?.files)}
      onDragOver={(event) => event.dataTransfer?.types.includes("Files") && event.preventDefault()}
    >
      {children}
      <div class="row small">
        <input
          ref={chooser}
          type="file"
          multiple
          hidden
          onChange={(event) => {
            take(event, event.currentTarget.files);
            event.currentTarget.value = "";
          }}
        />
        <Button title="Or paste or drop them" onClick={() => chooser.current?.click()}>
          Attach files
        </Button>
        {to.files.map((file, at) => (
          <button
            key={file}
            type="button"
            class="button attachment"
            aria-label={`Remove ${file.name}`}
            onClick={() => to.setFiles(to.files.toSpliced(at, 1))}
          >
            <span class="truncate">{file.name}</span> ×
          </button>
        ))}
      </div>
    </div>
  );
}

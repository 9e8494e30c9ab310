import { useState } from "preact/hooks";
import { api } from "../../api/session.ts";
import { Button } from "../../ui/controls/button.tsx";
import { Check } from "../../ui/controls/fields.tsx";
import { FileEditor } from "../../ui/controls/file-editor.tsx";
import { isRefusal } from "../../ui/feedback/explain.ts";

export function EditTrigger({ id, onDone }: { id: string; onDone(): void }) {
  const [isOpen, setOpen] = useState(false);
  // Agreement is to the dangers of one text, which the daemon named when it refused that.
  const [risky, setRisky] = useState<{ source: string; isAccepted: boolean }>();
  async function write({ source, version }: { source: string; version: string }) {
    const accept_dangers = risky?.source === source && risky.isAccepted;
    try {
      await api.call("trigger_write", { id, body: { source, version, accept_dangers } });
    } catch (error) {
      setRisky(isRefusal(error, "dangerous_values") ? { source, isAccepted: false } : undefined);
      throw error;
    }
  }
  return (
    <>
      <Button onClick={() => setOpen(true)}>Edit</Button>
      {isOpen && (
        <FileEditor
          name={`trigger.file.${id}`}
          title={id}
          read={() => api.call("trigger_get", { id })}
          write={write}
          onClose={() => (setOpen(false), setRisky(undefined), onDone())}
        >
          {risky && (
            <Check
              label="Save it all the same"
              checked={risky.isAccepted}
              onChange={(isAccepted) => setRisky({ ...risky, isAccepted })}
            />
          )}
        </FileEditor>
      )}
    </>
  );
}

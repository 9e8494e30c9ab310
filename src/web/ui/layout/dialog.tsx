import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Form, type FormProps, isSubmitKey, KEEP_DRAFT } from "../controls/form.tsx";
import { IconButton } from "../controls/icon.tsx";

interface DialogProps {
  title: string;
  onClose(): void;
  children?: ComponentChildren;
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const element = dialog.current!;
    element.showModal();
    // Closing, unlike removal, gives the focus back to whatever opened it.
    return () => element.close();
  }, []);
  // The focus may start outside the dialog's form, and the key is not for a form behind it.
  const onKeyDown = (event: KeyboardEvent) => {
    if (!isSubmitKey(event)) return;
    event.stopPropagation();
    const form = dialog.current!.querySelector("form");
    if (!form?.contains(event.target as Node)) form?.requestSubmit();
  };
  return (
    <dialog
      ref={dialog}
      class="dialog"
      aria-labelledby={id}
      onCancel={onClose}
      onKeyDown={onKeyDown}
    >
      <div class="row">
        <h2 id={id} class="grow prose">{title}</h2>
        <IconButton icon="close" label="Close" onClick={onClose} />
      </div>
      {children}
    </dialog>
  );
}

/** A form, or with no fields a confirmation, that closes once it has succeeded. */
export function FormDialog({ title, onClose, onSubmit, ...form }: DialogProps & FormProps) {
  async function submit() {
    const outcome = await onSubmit();
    if (outcome !== KEEP_DRAFT) onClose();
    return outcome;
  }
  return (
    <Dialog title={title} onClose={onClose}>
      <Form {...form} onCancel={onClose} onSubmit={submit} />
    </Dialog>
  );
}

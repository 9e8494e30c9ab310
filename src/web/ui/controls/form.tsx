import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useCommand } from "../../api/command.ts";
import { Failure } from "../feedback/states.tsx";
import { Button } from "./button.tsx";
import type { Kept } from "./draft.ts";
import { controlAtFault, FormFault, reveal } from "./fault.tsx";

/** What `onSubmit` gives when nothing was sent, or what was typed is of use again. */
export const KEEP_DRAFT = Symbol();

export interface FormProps {
  /** The label of the button that submits it. */
  submit: string;
  /** From `useDraft`. It is forgotten once `onSubmit` has succeeded. */
  draft?: Kept;
  danger?: boolean;
  disabled?: boolean;
  /** If this throws, the error is shown and what was typed stays. */
  onSubmit(): Promise<unknown>;
  onCancel?(): void;
  /** For what came back with the draft, but is kept outside it. */
  onDiscard?(): void;
  children?: ComponentChildren;
}

export function isSubmitKey({ key, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return key === "Enter" && (ctrlKey || metaKey);
}

/** Fields with their buttons. Ctrl+Enter or ⌘+Enter submits from a text area too. */
export function Form(props: FormProps) {
  const { submit, draft, danger, disabled, onSubmit, onCancel, onDiscard, children } = props;
  const { busy, error: last, run } = useCommand();
  const [corrected, setCorrected] = useState<unknown>();
  const error = last === corrected ? undefined : last;
  const form = useRef<HTMLFormElement>(null);
  const control = controlAtFault(form.current, error);
  useEffect(() => {
    if (busy) return;
    reveal(control);
    control?.querySelector<HTMLElement>("input, select, textarea")?.focus();
    // In a dialog that scrolls, the buttons are in sight though the error may not be.
    (control ?? form.current)?.querySelector("[role=alert]")?.scrollIntoView({ block: "center" });
  }, [busy]);
  async function send() {
    if (await onSubmit() !== KEEP_DRAFT) draft?.forget();
  }
  function discard() {
    draft?.forget();
    onDiscard?.();
    setCorrected(last);
  }
  return (
    <form
      ref={form}
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (!busy && !disabled) run(send);
      }}
      // The browser cannot point at a field that it refuses while that is out of sight.
      onInvalidCapture={({ target }) => reveal(target as Element)}
      onInput={() => control && setCorrected(error)}
      onKeyDown={(event) => isSubmitKey(event) && event.currentTarget.requestSubmit()}
    >
      {draft?.isRestored && (
        <div class="row restored">
          <span class="hint">Your unsent draft is back.</span>
          <Button kind="quiet" onClick={discard}>Discard draft</Button>
        </div>
      )}
      <FormFault.Provider value={control && { name: control.dataset.field!, error }}>
        {children}
      </FormFault.Provider>
      {error !== undefined && !control && <Failure error={error} />}
      <div class="row form-buttons">
        {onCancel && <Button kind="quiet" onClick={onCancel}>Never mind</Button>}
        <Button kind={danger ? "danger" : "primary"} disabled={busy || disabled}>{submit}</Button>
      </div>
    </form>
  );
}

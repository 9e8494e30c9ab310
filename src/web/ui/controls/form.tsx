import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { useCommand } from "../../api/command.ts";
import { Failure } from "../feedback/states.tsx";
import { Button } from "./button.tsx";

export interface FormProps {
  /** The label of the button that submits it. */
  submit: string;
  danger?: boolean;
  disabled?: boolean;
  /** If this throws, the error is shown and what was typed stays. */
  onSubmit(): Promise<unknown>;
  onCancel?(): void;
  children?: ComponentChildren;
}

export function isSubmitKey({ key, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return key === "Enter" && (ctrlKey || metaKey);
}

/** Fields with their buttons. Ctrl+Enter or ⌘+Enter submits from a text area too. */
export function Form({ submit, danger, disabled, onSubmit, onCancel, children }: FormProps) {
  const { busy, error, run } = useCommand();
  const form = useRef<HTMLFormElement>(null);
  // In a dialog that scrolls, the buttons are in sight though the end of the form may not be.
  useEffect(() => {
    if (!busy) form.current?.querySelector("[role=alert]")?.scrollIntoView({ block: "nearest" });
  }, [busy]);
  return (
    <form
      ref={form}
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (!busy && !disabled) run(onSubmit);
      }}
      onKeyDown={(event) => isSubmitKey(event) && event.currentTarget.requestSubmit()}
    >
      {children}
      {error !== undefined && <Failure error={error} />}
      <div class="row form-buttons">
        {onCancel && <Button kind="quiet" onClick={onCancel}>Never mind</Button>}
        <Button kind={danger ? "danger" : "primary"} disabled={busy || disabled}>{submit}</Button>
      </div>
    </form>
  );
}

// An error that names a field of the request is shown beside the control of that name.
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { VincentError } from "../../../base/errors.ts";
import { explain } from "../feedback/explain.ts";

export interface Fault {
  /** The `name` of the control at fault. */
  name: string;
  error: unknown;
}

export const FormFault = createContext<Fault | undefined>(undefined);

/** The control of `form` that `error` is about. That of `after` stands for `after.0` too. */
export function controlAtFault(form: HTMLElement | null, error: unknown): HTMLElement | undefined {
  const field = error instanceof VincentError ? error.details?.field : undefined;
  if (!field) return undefined;
  return [...form?.querySelectorAll<HTMLElement>("[data-field]") ?? []]
    .find(({ dataset }) => `${field}.`.startsWith(`${dataset.field}.`));
}

export function useFault(name?: string): Fault | undefined {
  const fault = useContext(FormFault);
  return fault?.name === name ? fault : undefined;
}

/** Goes inside an element whose `data-field` is `name`. */
export function FieldFault({ name, id }: { name?: string; id?: string }) {
  const fault = useFault(name);
  if (!fault) return null;
  const { message, hint } = explain(fault.error, name);
  return (
    <span class="field-fault prose" role="alert" id={id}>
      <strong>{message}</strong>
      {hint && <span>{hint}</span>}
    </span>
  );
}

/** Opens the collapsed sections around an element. */
export function reveal(element?: Element | null): void {
  const section = element?.parentElement?.closest("details");
  if (!section) return;
  section.open = true;
  reveal(section);
}

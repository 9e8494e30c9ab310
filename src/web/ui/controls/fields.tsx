import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { FieldFault, reveal, useFault } from "./fault.tsx";

/** `useDraft` gives both. */
interface Named {
  /** The field of the request that it fills. An error about that is shown here. */
  name?: string;
  /** Opens a collapsed section around it, so that nothing is sent unseen. */
  edited?: boolean;
}

interface FieldProps extends Named {
  label: string;
  hint?: ComponentChildren;
  /** Keeps the label for screen readers alone, as in a toolbar. */
  bare?: boolean;
  required?: boolean;
  autofocus?: boolean;
  value: string;
  onChange(value: string): void;
}

interface TextProps extends FieldProps {
  placeholder?: string;
  /** Makes it a text area of at least so many lines. */
  rows?: number;
  type?: "search" | "number" | "date";
  step?: "any";
  min?: number;
  /** Offered while typing; anything else is allowed too. */
  suggestions?: readonly string[];
  mono?: boolean;
}

/** Text comes from `useDraft`, so that none is lost. Only what narrows a view need not. */
type KeptText = { edited: boolean } | { type: "search" | "date" };

export function TextField(props: TextProps & KeptText) {
  const { rows, type, step, min, suggestions, placeholder, mono } = props;
  const id = useId();
  const shared = { ...useControl(id, props), placeholder, class: mono ? "input mono" : "input" };
  const list = suggestions && `${id}-list`;
  return (
    <Labelled id={id} {...props}>
      {rows
        ? <textarea {...shared} rows={rows} />
        : type === "number"
        ? <input {...shared} type="number" step={step} min={min} />
        : <input {...shared} type={type as "search"} list={list} autocomplete="off" />}
      {list && (
        <datalist id={list}>
          {suggestions.map((value) => <option key={value} value={value} />)}
        </datalist>
      )}
    </Labelled>
  );
}

export type Option = readonly [value: string, label: string, disabled?: boolean];

export function Select(props: FieldProps & { options: readonly Option[] }) {
  const { options, value } = props;
  const id = useId();
  // A kept choice may no longer be on offer, and would be sent with nothing on show.
  const stray: Option[] = !value || options.some(([each]) => each === value)
    ? []
    : [[value, value]];
  return (
    <Labelled id={id} {...props}>
      <select class="input" {...useControl(id, props)}>
        {[...options, ...stray].map(([value, label, disabled]) => (
          <option key={value} value={value} disabled={disabled}>{label}</option>
        ))}
      </select>
    </Labelled>
  );
}

interface CheckProps extends Named {
  label: ComponentChildren;
  hint?: string;
  /** Makes it one of the radio buttons of that name. */
  group?: string;
  checked: boolean;
  onChange(checked: boolean): void;
}

export function Check({ label, name, edited, hint, group, checked, onChange }: CheckProps) {
  return (
    <label class="check" data-field={name} ref={useRevealed<HTMLLabelElement>(edited)}>
      <input
        type={(group ? "radio" : "checkbox") as "checkbox"}
        name={group}
        checked={checked}
        onChange={({ currentTarget }) => onChange(currentTarget.checked)}
      />
      <span>
        {label}
        {hint && <span class="hint">{hint}</span>}
        <FieldFault name={name} />
      </span>
    </label>
  );
}

function useRevealed<Field extends HTMLElement>(edited?: boolean) {
  const field = useRef<Field>(null);
  useLayoutEffect(() => void (edited && reveal(field.current)), [edited]);
  return field;
}

function useControl(id: string, { name, value, required, autofocus, hint, onChange }: FieldProps) {
  const isFaulty = useFault(name) && true;
  const onInput = ({ currentTarget }: { currentTarget: { value: string } }) =>
    onChange(currentTarget.value);
  const describedBy = isFaulty ? `${id}-fault` : hint ? `${id}-hint` : undefined;
  const aria = { "aria-describedby": describedBy, "aria-invalid": isFaulty };
  const ref = autofocus ? focusOnMount : undefined;
  return { id, value, required, autofocus, ref, onInput, ...aria };
}

/** The `autofocus` attribute works only for a page's first field, and in dialogs. */
function focusOnMount(element: HTMLElement | null): void {
  queueMicrotask(() => element?.focus());
}

function Labelled(props: FieldProps & { id: string; children: ComponentChildren }) {
  const { id, label, name, edited, hint, bare, children } = props;
  return (
    <div class="field" data-field={name} ref={useRevealed<HTMLDivElement>(edited)}>
      <label for={id} class={bare ? "sr-only" : undefined}>{label}</label>
      {children}
      <FieldFault name={name} id={`${id}-fault`} />
      {hint && <p class="hint" id={`${id}-hint`}>{hint}</p>}
    </div>
  );
}

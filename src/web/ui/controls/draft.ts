import { useState } from "preact/hooks";
import { useSearchParam } from "../../shell/router.ts";

export interface Draft<Values> {
  values: Values;
  set(changes: Partial<Values>): void;
  /** The props that tie a text field or a select to one value. */
  text(key: KeysOf<Values, string>): { value: string; onChange(value: string): void };
  /** The same for a checkbox. */
  flag(key: KeysOf<Values, boolean>): { checked: boolean; onChange(checked: boolean): void };
}

type KeysOf<Values, Type> = {
  [Key in keyof Values]: Values[Key] extends Type ? Key : never;
}[keyof Values];

/** What has been entered in a form. */
export function useDraft<Values extends object>(initial: Values): Draft<Values> {
  const [values, setValues] = useState(initial);
  const set = (changes: object) => setValues((old) => ({ ...old, ...changes }));
  const setter = (key: keyof Values) => (value: unknown) => set({ [key]: value });
  return {
    values,
    set,
    text: (key) => ({ value: values[key] as string, onChange: setter(key) }),
    flag: (key) => ({ checked: values[key] as boolean, onChange: setter(key) }),
  };
}

/** `values` without those that were left blank or unticked, for a request's body. */
export function filled<Values extends object>(values: Values): Partial<Values> {
  const given = Object.entries(values).filter(([, value]) => value !== "" && value !== false);
  return Object.fromEntries(given) as Partial<Values>;
}

interface KeptText {
  value: string;
  onChange(value: string): void;
  /** Forgets the text once it has been sent, unless more has been typed meanwhile. */
  forget(): void;
}

/**
 * Text that is being written. Until it is sent, it outlasts a reload, a look at another page and a
 * dialog closed by mistake. Give the component a `key` if `name` can change.
 */
export function useKeptText(name: string, initial = ""): KeptText {
  const key = `vincent.draft.${name}`;
  const [value, setValue] = useState(sessionStorage.getItem(key) ?? initial);
  const onChange = (text: string) => {
    setValue(text);
    if (text) sessionStorage.setItem(key, text);
    else sessionStorage.removeItem(key);
  };
  return { value, onChange, forget: () => sessionStorage.getItem(key) === value && onChange("") };
}

/** One of `options`, kept in the address unless it is the `usual` one. Fits `Segmented`. */
export function useChoice<Value extends string>(
  name: string,
  options: Record<Value, string>,
  usual: NoInfer<Value>,
) {
  const [asked, set] = useSearchParam(name);
  return {
    options,
    value: Object.hasOwn(options, asked) ? asked as Value : usual,
    onChange: (value: Value) => set(value === usual ? "" : value),
  };
}

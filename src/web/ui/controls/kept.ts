import { useState } from "preact/hooks";

export interface KeptText {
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

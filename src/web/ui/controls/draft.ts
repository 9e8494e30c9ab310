import { useMemo } from "preact/hooks";
import { Cell, useCell } from "../../api/cell.ts";
import { useSearchParam } from "../../shell/router.ts";

/** What ties a control to one value of a draft. */
interface Bound<Value> {
  /** The key. An error whose `details.field` is this is shown beside the control. */
  name: string;
  /** It differs from the initial value, so a collapsed section around it opens. */
  edited: boolean;
  onChange(value: Value): void;
}

export type BoundText = Bound<string> & { value: string };
export type BoundFlag = Bound<boolean> & { checked: boolean };

/** What a `Form` needs of its draft. */
export interface Kept {
  /** It holds something that was entered before the form was last opened. */
  isRestored: boolean;
  /** Drops what has been sent. What was typed since this render stays. */
  forget(): void;
}

export interface Draft<Values> extends Kept {
  values: Values;
  set(changes: Partial<Values>): void;
  /** What is attached. It is kept as the values are, but not through a reload. */
  files: File[];
  setFiles(files: File[]): void;
  /** The props of a text field or a select. */
  text<Key extends KeysOf<Values, string>>(key: Key): BoundText;
  /** The same for a checkbox. */
  flag<Key extends KeysOf<Values, boolean>>(key: Key): BoundFlag;
}

type KeysOf<Values, Type> = {
  [Key in keyof Values]: Values[Key] extends Type ? Key : never;
}[keyof Values];

type Edits = Record<string, unknown>;

const PREFIX = "vincent.draft.";

const drafts = new Map<string, { cell: Cell<Edits>; attached: Cell<File[]> }>();

/**
 * All that is entered in one form, which is given it as `draft`. Until it is sent or discarded, it
 * outlasts a closed dialog, a look at another page and a reload. `name` says what it is for, such
 * as `revise.7`: it must differ wherever the same text would be wrong.
 *
 * Only what differs from `initial` is kept, so an untouched value follows a change of that. Values
 * are JSON, and `null` stands for an object that is not there yet.
 */
export function useDraft<Values extends object>(name: string, initial: Values): Draft<Values> {
  const { cell, attached } = cellsOf(name);
  const [stored, files] = [useCell(cell), useCell(attached)];
  const usual = initial as Edits;
  const isEdit = (key: string, value: unknown) =>
    Object.hasOwn(usual, key) && hasShapeOf(usual[key], value) && !isSame(usual[key], value);
  const edits = those(stored, isEdit);
  const values = { ...usual, ...edits };
  const isEdited = Object.keys(edits).length + files.length > 0;
  const opened = useMemo(() => ({ withEdits: isEdited }), [name]);
  opened.withEdits &&= isEdited;

  const set = (changes: object) => {
    const changed = (key: string) => Object.hasOwn(changes, key);
    const all = { ...cell.value, ...changes };
    cell.value = those(all, (key, value) => !changed(key) || isEdit(key, value));
  };
  const bound = (key: string) => ({
    name: key,
    edited: Object.hasOwn(edits, key),
    onChange: (value: unknown) => set({ [key]: value }),
  });
  return {
    values: values as Values,
    set,
    files,
    setFiles: (files) => void (attached.value = files),
    text: (key) => ({ ...bound(key as string), value: values[key as string] as string }),
    flag: (key) => ({ ...bound(key as string), checked: values[key as string] as boolean }),
    isRestored: opened.withEdits,
    forget() {
      cell.value = those(cell.value, (key, now) => !isSame(stored[key], now));
      attached.value = attached.value.filter((file) => !files.includes(file));
    },
  };
}

function cellsOf(name: string) {
  if (!drafts.has(name)) {
    const cell = new Cell(read(PREFIX + name));
    cell.watch((edits) => write(PREFIX + name, edits));
    drafts.set(name, { cell, attached: new Cell<File[]>([]) });
  }
  return drafts.get(name)!;
}

function read(key: string): Edits {
  try {
    const edits = JSON.parse(sessionStorage.getItem(key) ?? "{}");
    return hasShapeOf({}, edits) ? edits : {};
  } catch {
    return {};
  }
}

function write(key: string, edits: Edits): void {
  // First, so that a draft too large for the storage does not come back as an older one.
  sessionStorage.removeItem(key);
  try {
    if (Object.keys(edits).length > 0) sessionStorage.setItem(key, JSON.stringify(edits));
  } catch { /* It lasts until the page is reloaded. */ }
}

function those(edits: Edits, stays: (key: string, value: unknown) => boolean): Edits {
  return Object.fromEntries(Object.entries(edits).filter(([key, value]) => stays(key, value)));
}

/** The page that stored a draft may have been of another version. */
function hasShapeOf(usual: unknown, value: unknown): boolean {
  return typeof usual === typeof value && Array.isArray(usual) === Array.isArray(value) &&
    (value !== null || usual === null);
}

function isSame(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** `values` without those that were left blank or unticked, for a request's body. */
export function filled<Values extends object>(values: Values): Partial<Values> {
  const given = Object.entries(values).filter(([, value]) => value !== "" && value !== false);
  return Object.fromEntries(given) as Partial<Values>;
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

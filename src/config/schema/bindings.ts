import { didYouMean } from "../../base/suggest.ts";

/** The operations of the terminal UI that `tui.keys` may rebind. */
export const DEFAULT_KEYS = {
  refresh: "R",
  archive: "A",
  delete: "D",
  draft_remove: "d",
  undo: "u",
  add: "a",
  editor: "e",
  free_text: "t",
  browser: "o",
  open_row: "enter",
  scope: "s",
  filter: "/",
  lane: "l",
  pause: "p",
  approve: "a",
  reject: "x",
  retry: "r",
  edit_retry: "E",
  repair: "R",
  skip: "s",
  cancel: "c",
  follow_up: "F",
  chat: "T",
  revise: "v",
  land: "L",
  sync: "S",
  compare: "C",
  pick: "P",
  awaited: "w",
  palette: ":",
  palette_alt: "ctrl+p",
  help: "?",
  help_alt: "f1",
  next_attention: "!",
  mouse: "M",
  quit: "q",
  new: "n",
} as const;

export type KeyOperation = keyof typeof DEFAULT_KEYS;
export type Bindings = Record<KeyOperation, string>;

/** These give their key up to an operation that is bound to it, and are then reached through `:`. */
const YIELDING = ["sync", "compare", "pick", "awaited", "undo"] as const;

/** The defaults with a `tui.keys` map laid over them. An operation without a key has "". */
export function bindingsWith(chosen: Record<string, string>): Bindings {
  const displaced = YIELDING.filter((name) => Object.values(chosen).includes(DEFAULT_KEYS[name]));
  return { ...DEFAULT_KEYS, ...Object.fromEntries(displaced.map((name) => [name, ""])), ...chosen };
}

/** Keys that mean the same in every configuration. */
// deno-fmt-ignore
const FIXED_KEYS = [
  "esc", "tab", "shift+tab", "ctrl+c", "ctrl+v", "ctrl+z", "backspace",
  "up", "down", "left", "right", "pgup", "pgdown", "home", "end", "j", "k",
  "space", "V", "g", "z", "Z", "+", ">",
  "1", "2", "3", "4", "5", "6", "7", "8", "9",
] as const;

export type FixedKey = typeof FIXED_KEYS[number];

const NAMED =
  "enter|tab|esc|space|backspace|delete|insert|home|end|pgup|pgdown|up|down|left|right|f(?:1?[1-9]|[12]0)";
const KEY = new RegExp(`^(ctrl\\+)?(alt\\+)?((shift\\+)?(${NAMED})|[^\\s\\p{C}])$`, "u");

/** What a terminal sends for these is what it sends for another key. */
const ALIASES: Record<string, string> = {
  "ctrl+h": "backspace",
  "ctrl+i": "tab",
  "ctrl+j": "enter",
  "ctrl+m": "enter",
  "ctrl+[": "esc",
};

/** Whether a text field takes the key as a character. */
export function isTyped(key: string): boolean {
  return key === "space" || [...key].length === 1;
}

/** Every fault of a `tui.keys` map, by operation and key. */
export function bindingsFault(chosen: Record<string, string>): string | undefined {
  const faults = Object.entries(chosen).flatMap(([operation, key]) => {
    const fault = faultOf(operation, key, bindingsWith(chosen));
    return fault ? [`${operation}=${key} (${fault})`] : [];
  });
  return faults.length > 0 ? `cannot bind ${faults.join("; ")}` : undefined;
}

function faultOf(operation: string, key: string, all: Record<string, string>): string | undefined {
  if (!Object.hasOwn(DEFAULT_KEYS, operation)) {
    return `no such operation${didYouMean(operation, Object.keys(DEFAULT_KEYS))}`;
  }
  if (!KEY.test(key)) return "no such key; write one like G, f2 or ctrl+n";
  if (Object.hasOwn(ALIASES, key)) return `terminals send that as ${ALIASES[key]}`;
  if (FIXED_KEYS.some((fixed) => fixed === key)) return "that key is fixed";
  if (operation.endsWith("_alt") && (isTyped(key) || key === "enter")) {
    return "a text field would take that key";
  }
  const isDefault = (name: string) => DEFAULT_KEYS[name as KeyOperation] === key;
  const rival = Object.keys(DEFAULT_KEYS).find((other) =>
    other !== operation && all[other] === key && !(isDefault(other) && isDefault(operation))
  );
  return rival && `that key belongs to ${rival}`;
}

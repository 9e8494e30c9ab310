import type { SettingRow } from "../contract/settings.ts";
import { joined } from "./format.ts";

export function isChanged({ text, default: usual }: SettingRow): boolean {
  return text !== usual;
}

/** Its key or its meaning has every word of `search`. */
export function isSettingFound({ key, meaning }: SettingRow, search: string): boolean {
  const text = `${key} ${meaning}`.toLowerCase();
  return search.toLowerCase().split(/\s+/).every((word) => text.includes(word));
}

export function oneLineValue(text: string): string {
  return text.replaceAll("\n", ", ") || "empty";
}

const LINES = { text: "", list: "One on each line.", map: "One NAME=VALUE on each line." };

/** How to write its value. */
export function entryHint({ form, secret, text }: SettingRow): string {
  const isHidden = form !== "text" && text.includes("(hidden");
  return joined(
    " ",
    LINES[form],
    isHidden && "What is hidden keeps its value, unless you type over it.",
    secret && "Once saved, it is not shown again.",
  );
}

export function savedWords({ key, needs_restart }: SettingRow): string {
  return joined("; ", `Saved ${key}`, needs_restart && "it applies once the daemon restarts");
}

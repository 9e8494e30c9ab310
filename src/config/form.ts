// The settings as a UI shows and edits them: as text, with a list's or a map's entries on a line
// each, and with no secret. A placeholder stands for what is not shown, and keeps it when sent back.
import { conflict, invalid } from "../base/errors.ts";
import type { SettingRow } from "../contract/settings.ts";
import { sha256 } from "../disk/sha256.ts";
import { type Data, withValue } from "../yaml/data.ts";
import type { Setting } from "./schema/keys.ts";
import { meaningOf } from "./schema/meanings.ts";
import { type Config, settingsIn } from "./settings.ts";
import { findSetting } from "./text.ts";

const HIDDEN = "(hidden)";
const hiddenItem = (index: number) => `(hidden ${index + 1})`;

type Pairs = Record<string, string>;

/** `saved` is what the file says, which is `inForce` but for what needs a restart. */
export function settingRows(saved: Config, inForce: Config): SettingRow[] {
  return [...settingsIn(saved)].map(({ path, setting, value }) => {
    const key = path.join(".");
    const { kind, fallback, isSecret } = setting;
    return {
      key,
      ...meaningOf(key),
      form: kind.form ?? "text" as const,
      choices: kind.choices && [...kind.choices],
      text: textOf(setting, value),
      default: fallback === undefined ? undefined : textOf(setting, fallback),
      secret: isSecret,
      needs_restart: key === "listen" && saved.listen !== inForce.listen,
      version: versionOf(setting, value),
    };
  }).sort((a, b) => a.rank - b.rank).map(({ rank: _, ...row }) => row);
}

/** The API patch that gives `key` the value in `text`, if `saved` still has it at `version`. */
export function patchFromForm(saved: Config, key: string, text: string, version: string): Data {
  const setting = findSetting(key);
  const present = [...settingsIn(saved)].find(({ path }) => path.join(".") === key);
  if (!present || versionOf(setting, present.value) !== version) {
    throw conflict(`${key} has been changed since you read it`, {
      details: { reason: "stale_setting" },
      hint: "Look at its new value, and save again to replace that.",
    });
  }
  return withValue({}, present.path, valueIn(text, setting, present.value));
}

function versionOf({ kind }: Setting, value: unknown): string {
  return sha256(JSON.stringify(kind.toJson(value))).slice(0, 16);
}

function textOf({ kind, isSecret }: Setting, value: unknown): string {
  // What a line cannot hold is kept as a secret is, or saving its neighbour would change it.
  const shows = (text: string) => !isSecret && text === text.trim() && !/[\r\n]/.test(text);
  if (kind.form === "list") {
    return (value as string[]).map((item, i) => item && shows(item) ? item : hiddenItem(i))
      .join("\n");
  }
  if (kind.form !== "map") return (kind.showBriefly ?? kind.show)(value);
  return Object.entries(value as Pairs)
    .map(([name, text]) => `${name}=${shows(text) ? text : HIDDEN}`).join("\n");
}

function valueIn(text: string, { kind }: Setting, present: unknown): Data {
  const lines = text.split("\n").map((line) => line.trim()).filter(Boolean);
  if (kind.form === "list") return lines.map((line) => itemIn(line, present as string[]));
  return kind.form === "map" ? pairsIn(lines, present as Pairs) : kind.fromText(text.trim());
}

function itemIn(line: string, present: string[]): string {
  if (!/\(hidden \d+\)/.test(line)) return line;
  const kept = present.find((_, i) => hiddenItem(i) === line);
  if (kept !== undefined) return kept;
  throw invalid("a line has a placeholder, but no hidden value to keep", {
    hint: "Leave a hidden line as it is, or replace all of it.",
  });
}

/** No message quotes a line, which may be a secret. */
function pairsIn(lines: string[], present: Pairs): Pairs {
  const pairs = new Map<string, string>();
  for (const [i, line] of lines.entries()) {
    const [, name, value = ""] = /^([^=]+?)\s*=\s*(.*)$/s.exec(line) ?? [];
    if (!name) throw invalid(`line ${i + 1} must be NAME=VALUE`);
    if (pairs.has(name)) throw invalid(`${name} is given twice`, { hint: "Remove one." });
    const isKept = value === HIDDEN && Object.hasOwn(present, name);
    if (!isKept && value.includes(HIDDEN)) {
      throw invalid(`the placeholder after ${name} has no hidden value to keep`, {
        hint: "Type the whole value in its place.",
      });
    }
    pairs.set(name, isKept ? present[name]! : value);
  }
  return Object.fromEntries(pairs);
}

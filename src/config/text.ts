// The settings as `vincent config get` and `set` spell them.
import { invalid } from "../base/errors.ts";
import { type Data, fromData, withValue } from "../yaml/data.ts";
import { KEYS, memberOf, type Section, Setting } from "./schema/keys.ts";
import { BadValue } from "./schema/kinds.ts";
import { unknownKey } from "./read.ts";
import { settingsIn } from "./settings.ts";

/** Each dotted key of the API's Config, with its value as text. */
export function configEntries(json: object): [dottedKey: string, text: string][] {
  return [...settingsIn(json)].map(({ path, setting: { kind }, value }) => [
    path.join("."),
    kind.show(kind.read(fromData(value as Data))),
  ]);
}

/** The API patch that sets one dotted key. Throws for an unknown key or a bad value. */
export function patchFor(key: string, text: string): Record<string, unknown> {
  const { kind } = findSetting(key);
  try {
    const value = kind.fromText(text);
    kind.read(fromData(value));
    return withValue({}, pathOf(key), value) as Record<string, Data>;
  } catch (error) {
    throw error instanceof BadValue ? invalid(`${key} ${error.message}`) : error;
  }
}

export function findSetting(key: string): Setting {
  const hint = "`vincent config get` lists every key";
  let member: Setting | Section | undefined = KEYS;
  for (const name of pathOf(key)) {
    member = member instanceof Setting ? undefined : memberOf(member, name);
    if (!member) throw invalid(unknownKey(key), { hint });
  }
  if (member instanceof Setting) return member;
  const keys = Object.keys(member).map((name) => `${key}.${name}`);
  throw invalid(`"${key}" is a group of keys: ${keys.join(", ")}`, { hint });
}

/** An agent's name may itself hold dots. */
function pathOf(key: string): string[] {
  return /^(agents)\.(.+)\.(command|protocol)$/.exec(key)?.slice(1) ?? key.split(".");
}

import { type Data, withValue } from "../yaml/data.ts";
import { KEYS, memberOf, type Section, Setting } from "./schema/keys.ts";

type ValuesOf<S> = { [Name in keyof S]: S[Name] extends Setting<infer T> ? T : ValuesOf<S[Name]> };

/** A built-in agent has a path; any other, or one in place of an ACP one, a command and a protocol. */
interface AgentSettings {
  path?: string;
  command?: string[];
  protocol?: "acp" | "text";
}

/** The settings, nested as in the file. Durations are milliseconds and sizes are bytes. */
export type Config = ValuesOf<Omit<typeof KEYS, "agents">> & {
  agents: Record<string, AgentSettings>;
};

export function configToJson(config: Config): Record<string, unknown> {
  let json: Data = {};
  for (const { path, setting, value } of settingsIn(config)) {
    json = withValue(json, path, setting.kind.toJson(value));
  }
  return json as Record<string, Data>;
}

/** Each known key that `values` has, whether that is a Config, its JSON or a patch. */
export function* settingsIn(
  values: object,
  section: Section = KEYS,
  parent: string[] = [],
): Generator<{ path: string[]; setting: Setting; value: unknown }> {
  for (const [name, value] of Object.entries(values)) {
    const member = memberOf(section, name);
    const path = [...parent, name];
    if (!member || value === null || value === undefined) continue;
    if (member instanceof Setting) yield { path, setting: member, value };
    else yield* settingsIn(value, member, path);
  }
}

import type { Config } from "../config/settings.ts";
import type { Adapter } from "./adapter.ts";
import { acp } from "./adapters/acp/adapter.ts";
import { KNOWN_ACP } from "./adapters/acp/known.ts";
import { claude } from "./adapters/claude/adapter.ts";
import { codex } from "./adapters/codex/adapter.ts";
import { cursor } from "./adapters/cursor.ts";
import { pi } from "./adapters/pi/adapter.ts";
import { text } from "./adapters/text.ts";

/** Agents that need no configuration, in the order they are listed. */
const BUILT_IN: readonly Adapter[] = [claude, codex, cursor, pi];

/** What a configured agent's `protocol` can name. */
const PROTOCOLS: readonly Adapter[] = [acp, text];

export const ADAPTERS: readonly Adapter[] = [...BUILT_IN, ...KNOWN_ACP, ...PROTOCOLS];

/** What a workflow's `agent` names. */
export interface Agent {
  name: string;
  adapter: Adapter;
  /** The program, and any arguments that go before the adapter's. */
  command: readonly [string, ...string[]];
  /** The config key that changes `command`. */
  setting: string;
}

/** An entry with a command takes the place of the ACP agent of its name. */
export function listAgents(settings: Config["agents"]): Agent[] {
  const byPath = (adapter: Adapter): Agent => ({
    name: adapter.name,
    adapter,
    command: [settings[adapter.name]?.path || (adapter.program ?? adapter.name)],
    setting: `agents.${adapter.name}.path`,
  });
  const configured = Object.entries(settings).flatMap(([name, entry]): Agent[] => {
    const adapter = PROTOCOLS.find((adapter) => adapter.name === (entry.protocol ?? "acp"));
    const [program, ...args] = entry.command ?? [];
    if (!adapter || !program || BUILT_IN.some((agent) => agent.name === name)) return [];
    return [{ name, adapter, command: [program, ...args], setting: `agents.${name}.command` }];
  });
  const known = KNOWN_ACP.filter(({ name }) => !configured.some((agent) => agent.name === name));
  return [...BUILT_IN.map(byPath), ...configured, ...known.map(byPath)];
}

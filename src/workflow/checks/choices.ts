/** Judges the names of agents, models and efforts against the catalogs. */

import { quoted, series, suggestion } from "../language/wording.ts";
import type { AgentCatalog } from "../model.ts";

export function unknownAgentFault(name: string, agents: readonly AgentCatalog[]): string {
  const names = agents.map((agent) => agent.name);
  const fallback = `use ${series(names, "or")}, or add it under "agents" in config.yaml`;
  return `unknown agent ${quoted(name)}${suggestion(name, names, fallback)}`;
}

/**
 * Nothing if `agent` lists the value. It is `wrong` if only other agents do; one that nobody lists
 * may just be newer than the catalogs.
 */
export function judgeChoice(
  key: "model" | "effort",
  value: string,
  agent: AgentCatalog,
  agents: readonly AgentCatalog[],
): { wrong: boolean; message: string } | undefined {
  const listed = (catalog: AgentCatalog) => catalog[`${key}s`];
  if (listed(agent).includes(value)) return undefined;
  const subject = `${key} ${quoted(value)}`;
  if (value.startsWith("-")) {
    return { wrong: true, message: `${subject} would be read as an option; drop the leading "-"` };
  }
  const owners = agents.filter((other) => listed(other).includes(value)).map(({ name }) => name);
  if (owners.length === 0) {
    const hint = suggestion(value, listed(agent), `it is passed to ${agent.name} as written`);
    return { wrong: false, message: `${subject} is in no agent's catalog${hint}` };
  }
  return {
    wrong: true,
    message: `${subject} belongs to ${series(owners, "and")}, not to ${agent.name}; ` +
      `change the ${key} or the agent`,
  };
}

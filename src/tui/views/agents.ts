import type { Info } from "../../contract/daemon.ts";
import { paint, type Text } from "../../display/text.ts";
import { clock } from "../layout/figures.ts";

type Agent = Info["agents"][number];

/** What stands in an agent's way, if anything does. A reset is `→` if stated, `≈` if estimated. */
export function agentTrouble({ available, logged_in, quota }: Agent, now: number): string {
  if (!available) return "not found";
  if (logged_in === false) return "logged out";
  if (!quota?.spent || Date.parse(quota.resets_at) <= now) return "";
  return `spent ${quota.resets_at_reported ? "→" : "≈"} ${clock(quota.resets_at, now)}`;
}

/** Nobody has every agent, so those that are not installed take no room. */
export function agentsHealth(agents: readonly Agent[], now: number): Text[] {
  const found = agents.filter(({ available }) => available);
  if (found.length === 0) return [paint.yellow("no agent found")];
  return found.map((agent) => agentHealth(agent, now));
}

function agentHealth(agent: Agent, now: number): Text {
  const { name, quota } = agent;
  const trouble = agentTrouble(agent, now);
  if (trouble) return [name, " ", paint.yellow(trouble)];
  const isCurrent = quota?.used_percent && Date.parse(quota.resets_at) > now;
  const sign = quota?.resets_at_reported ? "→" : "≈";
  const used = isCurrent &&
    ` ${Math.round(quota.used_percent!)}% ${sign} ${clock(quota.resets_at, now)}`;
  return [name, " ", paint.green("✓"), paint.dim(used || "")];
}

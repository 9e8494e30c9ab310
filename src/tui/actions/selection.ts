import type { AgentInfo } from "../../contract/agents.ts";
import type { Ui } from "../core/view.ts";
import { agentTrouble } from "../views/agents.ts";

/** What is left out is the workflow's choice, or the agent's. */
export interface Selection {
  agent?: string;
  model?: string;
  effort?: string;
}

const DEFAULT = { value: undefined, label: "Default" };

/** No agent's name has a space. */
export const SEVERAL = "several agents";

function agentChoices(agents: AgentInfo[]) {
  return agents.map((agent) => ({
    value: agent.name,
    label: agent.name,
    note: agentTrouble(agent, Date.now()) || agent.version,
  }));
}

/** With `orSeveral`, the answer may be `SEVERAL`. */
export function askAgent(ui: Ui, agents: AgentInfo[], initial?: string, orSeveral = false) {
  const several = { value: SEVERAL, label: "Several", note: "each tries, and you pick the best" };
  return ui.ask.pick<string | undefined>({
    label: "Agent",
    choices: [DEFAULT, ...agentChoices(agents), ...orSeveral ? [several] : []],
    initial,
  });
}

export function askAgents(ui: Ui, agents: AgentInfo[], ticked?: string[]): Promise<string[]> {
  return ui.ask.pickMany({ label: "Agents", choices: agentChoices(agents) }, ticked);
}

/** One from the agent's catalog, or whatever is typed. */
export function askTuning(ui: Ui, what: "model" | "effort", agent?: AgentInfo, initial?: string) {
  const choices = (agent?.[`${what}s`] ?? []).map(({ value }) => ({ value, label: value }));
  return ui.ask.pick<string | undefined>({
    label: what === "model" ? "Model" : "Effort",
    choices: [DEFAULT, ...choices],
    initial,
    other: (text) => text,
  });
}

export async function askSelection(ui: Ui): Promise<Selection> {
  const { agents } = await ui.client.call("agent_list");
  const agent = await askAgent(ui, agents);
  // Models and efforts belong to an agent, so without one there is nothing to choose from.
  if (!agent) return {};
  const info = agents.find(({ name }) => name === agent);
  const model = await askTuning(ui, "model", info);
  return { agent, model, effort: await askTuning(ui, "effort", info) };
}

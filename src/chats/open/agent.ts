import type { Environment } from "../../config/environment.ts";
import { invalid, VincentError } from "../../base/errors.ts";
import type { Resources } from "../../engine/services.ts";
import { selectionIn } from "../../engine/tasks/overrides.ts";
import type { Defaults, Selection } from "../../workflow/model.ts";
import { checkSelections, resolveSelection } from "../../workflow/selection.ts";

/** What a task's chat falls back on. */
interface Inherited {
  overrides: Selection;
  defaults: Defaults;
  restricted: boolean;
}

/** The agent, model and effort of a new chat. Refuses an agent that cannot hold one. */
export async function chooseAgent(
  { agents }: Resources,
  request: Selection,
  caller: Environment,
  inherited: Inherited = { overrides: {}, defaults: {}, restricted: false },
): Promise<Required<Selection>> {
  const { overrides, defaults, restricted } = inherited;
  const catalogs = agents.catalogs();
  const resolved = resolveSelection(selectionIn(request), defaults, overrides, catalogs);
  const chosen = {
    agent: resolved.agent.value,
    model: resolved.model.value,
    effort: resolved.effort.value,
  };
  const workflow = { name: "chat", fields: [], defaults: {}, steps: [] };
  checkSelections(workflow, { ...chosen, restricted: false }, catalogs);
  const { agent } = chosen;
  if (restricted && catalogs.find(({ name }) => name === agent)?.restricted === "unsupported") {
    throw invalid(`the task runs restricted, which agent "${agent}" cannot do on this machine`, {
      field: "agent",
      hint: "Choose another with --agent.",
    });
  }
  if (await agents.canResume(agent, caller)) return chosen;
  throw new VincentError(
    "agent_cannot_resume",
    `agent "${agent}" is not installed or cannot resume a session, so it cannot hold a chat`,
    { field: "agent", hint: "Choose another agent; `vincent agents` lists them." },
  );
}

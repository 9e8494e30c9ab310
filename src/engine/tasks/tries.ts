import { invalid } from "../../base/errors.ts";
import type { Body } from "../../contract/operations.ts";
import { MAX_TRIES } from "../../task/tries.ts";
import type { Selection } from "../../workflow/model.ts";
import { selectionIn } from "./overrides.ts";

/** The agent, model and effort of each task that a request makes. */
export function selectionsOfTries(request: Body<"task_create">): Selection[] {
  const { agent, tries = 1, github_pull } = request;
  if (agent && request.agents?.length) throw invalid("give either agent or agents");
  const agents = request.agents?.length ? request.agents : [agent];
  const selections = agents.flatMap((agent) =>
    Array.from({ length: tries }, () => selectionIn({ ...request, agent }))
  );
  if (selections.length > MAX_TRIES) {
    throw invalid(`that makes ${selections.length} tries, and the most is ${MAX_TRIES}`, {
      field: "tries",
    });
  }
  if (selections.length > 1 && github_pull) {
    throw invalid("a pull request has one branch, so it takes one try", { field: "tries" });
  }
  if (new Set(agents).size > 1 && selections[0]!.model) {
    throw invalid(`the model "${request.model}" cannot be meant for ${agents.join(" and ")}`, {
      field: "model",
      hint: "Leave it out, and each agent uses its default.",
    });
  }
  return selections;
}

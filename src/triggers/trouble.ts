import { VincentError } from "../base/errors.ts";
import type { Trouble } from "../contract/triggers.ts";
import type { Engine } from "../engine/engine.ts";
import { requireProject } from "../engine/lookup.ts";
import { planWorkflow, workflowNameFor } from "../engine/tasks/plan.ts";
import type { Trigger } from "./file/model.ts";

/** What keeps a valid trigger from starting work, if that can be told without an event. */
export function troubleOf(engine: Engine, trigger: Trigger): Trouble | undefined {
  return missingSecret(trigger) ?? certainRefusal(engine, trigger) ?? lastRefusal(engine, trigger);
}

function missingSecret({ source }: Trigger): Trouble | undefined {
  if (source.type !== "http" || Deno.env.get(source.signature.secret_env)) return undefined;
  return {
    kind: "no_secret",
    message: `the daemon has no secret in ${source.signature.secret_env}, so it takes no event`,
    hint: "Set that variable, then run: vincent daemon stop && vincent daemon start",
  };
}

function certainRefusal(engine: Engine, { source, action }: Trigger): Trouble | undefined {
  try {
    const project = requireProject(engine.store, source.project);
    if (action.type !== "create_task" || action.workflow?.includes("{{")) return undefined;
    planWorkflow(engine, workflowNameFor(project, action.workflow), project);
  } catch (error) {
    if (!(error instanceof VincentError)) throw error;
    return { kind: "cannot_fire", message: error.message, hint: error.hint };
  }
}

function lastRefusal({ store }: Engine, { id }: Trigger): Trouble | undefined {
  const row = store.ledger.latest(id, ["fired", "refused", "error"]);
  if (!row || row.outcome === "fired") return undefined;
  const fate = row.outcome === "refused" ? "was refused" : "failed";
  const message = `its last request ${fate}: ${row.detail}`;
  return { kind: "refusing", message, hint: row.refusal?.hint };
}

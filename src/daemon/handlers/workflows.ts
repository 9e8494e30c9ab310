import { HOST } from "../../base/host.ts";
import { byteLength, MIB } from "../../base/text.ts";
import type { Engine } from "../../engine/engine.ts";
import { projectIfGiven } from "../../engine/lookup.ts";
import { expandLimits, workflowRules } from "../../engine/tasks/plan.ts";
import { requireWorkflow, resolveTask } from "../../engine/tasks/resolve.ts";
import type { Entry, ProjectRef } from "../../registry/registry.ts";
import { entryJson, standingOf } from "../../registry/view.ts";
import { toDefinition } from "../../workflow/definition.ts";
import { parseWorkflow } from "../../workflow/parse.ts";
import { tooLarge } from "../http/body.ts";
import type { Handlers } from "../http/handlers.ts";

export function workflowHandlers(engine: Engine) {
  const { store, registry } = engine;
  function describer(project?: ProjectRef) {
    const [reading, limits] = [registry.reading(project), expandLimits(engine)];
    return (entry: Entry) => ({
      ...entryJson(entry, HOST.os),
      ...standingOf(entry, reading, limits),
    });
  }
  return {
    workflow_list({ query }) {
      const project = projectIfGiven(store, query.project_id);
      return { workflows: registry.list(project).map(describer(project)) };
    },
    workflow_definition({ query: { name, file, project_id } }) {
      const project = projectIfGiven(store, project_id);
      const entry = file && registry.findFile(file, project) ||
        requireWorkflow(engine, name, project);
      const whole = describer(project)(entry);
      const { description: _d, fields: _f, steps: _s, includes: _i, ...head } = whole;
      return { ...head, definition: entry.workflow ? toDefinition(entry.workflow) : null };
    },
    workflow_validate({ body: { yaml } }) {
      if (byteLength(yaml) > MIB) throw tooLarge(MIB, "the workflow source");
      const { name, errors, warnings } = parseWorkflow(yaml, workflowRules(engine));
      return { valid: errors.length === 0, name, errors, warnings };
    },
    resolve: ({ body }) => resolveTask(engine, body),
  } satisfies Partial<Handlers>;
}

import { maskOf } from "../../runs/masking.ts";
import { TemplateError } from "../../template/error.ts";
import { expandItems } from "../../workflow/control.ts";
import type { LoopStep } from "../../workflow/model.ts";
import { templateContext } from "../run/context.ts";
import { refuse, visit } from "../run/guard.ts";
import { ADVANCE, type Block, block, type Outcome, withinTimeout } from "../run/outcome.ts";
import { record } from "../run/record.ts";
import type { Site } from "../run/site.ts";

/** Resumes in the last iteration on record, passing over the members that finished in it. */
export async function runLoop(step: LoopStep, site: Site): Promise<Outcome> {
  const fresh = freshItems(step, site);
  if (fresh && "kind" in fresh) return fresh;
  const recorded = recordedItems(step, site, fresh);
  const total = Math.max(step.count ?? fresh?.length ?? 0, recorded.length);
  const ceiling = step.max_iterations ?? site.services.config().loop.max_iterations;
  if (total > ceiling) {
    return block(
      "loop_limit",
      `Loop "${step.id}" needs ${total} iterations and may run ${ceiling}.`,
    );
  }
  const items = fresh ? JSON.stringify(fresh) : null;
  if (total === 0) {
    record(step, site, {
      state: "succeeded",
      result_summary: "no items",
      rendered_for_each: items,
    });
  }
  return await withinTimeout(step, site.signal, async (signal) => {
    for (let iteration = Math.max(1, recorded.length); iteration <= total; iteration++) {
      const item = recorded[iteration - 1] ?? fresh?.[iteration - 1] ?? null;
      const loop = { member: 0, total, item, items };
      const outcome = await iterate(step, { ...site, signal, iteration, loop, guard: undefined });
      if (outcome.kind === "break") break;
      if (outcome.kind !== "advance" && outcome.kind !== "stop") return outcome;
    }
    return ADVANCE;
  });
}

async function iterate(step: LoopStep, site: Site & Required<Pick<Site, "loop">>) {
  let staleUpTo = 0;
  for (const [member, body] of step.steps.entries()) {
    const outcome = await visit(body, { ...site, staleUpTo, loop: { ...site.loop, member } });
    if (outcome.kind !== "advance") return outcome;
    // What later members did before this one last ran was built on something else.
    const lastAttempt = site.journal.of(body.id, site).findLast((run) => run.transcript_path);
    staleUpTo = Math.max(staleUpTo, lastAttempt?.id ?? 0);
  }
  return ADVANCE;
}

function freshItems(step: LoopStep, site: Site): string[] | Block | undefined {
  try {
    return step.for_each && expandItems(step.for_each, templateContext(step, site));
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    const detail = `The "for_each" of step "${step.id}" failed: ${error.message}`;
    return refuse(step, site, block("condition_error", detail));
  }
}

/** The item of each iteration that has begun; null under `count`. */
function recordedItems(step: LoopStep, site: Site, fresh: string[] = []): (string | null)[] {
  const { journal, index, services, task } = site;
  const mask = maskOf(services, { task_id: task.id });
  const members = new Set(step.steps.map((member) => member.id));
  const items: (string | null)[] = [];
  for (const run of journal.runs) {
    if (run.step_index === index && members.has(run.step_id)) {
      // The record has an item's secrets masked.
      const again = fresh[run.iteration - 1];
      items[run.iteration - 1] = again && mask.text(again) === run.loop_item
        ? again
        : run.loop_item;
    }
  }
  return items;
}

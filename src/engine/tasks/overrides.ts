import type { RunRecord } from "../../store/runs.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { openRound } from "../../task/extra-work.ts";
import type { Selection } from "../../workflow/model.ts";

/** The agent, model and effort that were asked for with the task or with its follow-up. */
export function overridesOf(task: TaskRecord): Selection {
  return openRound(task)?.selection ?? {
    agent: task.agent_override ?? undefined,
    model: task.model_override ?? undefined,
    effort: task.effort_override ?? undefined,
  };
}

/** The selection in a request, where a blank value is none. */
export function selectionIn({ agent, model, effort }: Selection): Selection {
  const given = Object.entries({ agent, model, effort }).map(([key, text]) => [key, text?.trim()]);
  return Object.fromEntries(given.filter(([, text]) => text));
}

/** `asked` over `base`. A model or effort chosen for one agent does not follow to another. */
export function overlay(base: Selection, asked: Selection, defaultAgent: string): Selection {
  const changesAgent = asked.agent && asked.agent !== (base.agent ?? defaultAgent);
  return changesAgent ? asked : { ...base, ...asked };
}

/** The agent, model and effort that would run the same again. */
export function selectionOfRun(run: RunRecord): Selection {
  return {
    agent: run.agent!,
    model: run.model_source === "adapter" ? undefined : run.model ?? undefined,
    effort: run.effort ?? undefined,
  };
}

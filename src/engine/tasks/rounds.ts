// The rounds of extra work that are one step long. Each `begin…` gives the change that starts one.
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { beginWork, nextRound, type Revision } from "../../task/extra-work.ts";
import { literalTemplate } from "../../template/step.ts";
import type { Defaults, Selection, Step, Workflow } from "../../workflow/model.ts";
import { DEFAULT_AGENT, extraWorkDefaults } from "../../workflow/selection.ts";
import { writeSnapshot } from "../../workflow/snapshot.ts";
import { latestAgentRun } from "../sessions/sessions.ts";
import type { TaskChange } from "../transition.ts";
import { overridesOf, selectionIn, selectionOfRun } from "./overrides.ts";
import { currentWorkflow, FOLLOW_UP } from "./position.ts";
import { planRevision } from "./revision-plan.ts";

/** The prompt of a round that a message has started. The message itself is delivered as any is. */
export const ACT_ON_MESSAGE = "Act on the user's message.";

export function oneStep(step: Step, defaults: Defaults): Workflow {
  return { name: FOLLOW_UP, fields: [], defaults, steps: [step] };
}

/** Extra work keeps the workflow's agent, timeouts and permission mode. */
export function defaultsOf(store: Store, task: TaskRecord): Defaults {
  const { workflow } = currentWorkflow(store, task);
  return workflow ? extraWorkDefaults(workflow) : {};
}

/** The agent, model and effort that last worked on the task. */
export function latestSelection(store: Store, task: TaskRecord): Selection {
  const run = latestAgentRun(store, task);
  if (!run || run.chat_id === null) return run ? selectionOfRun(run) : {};
  return selectionIn(store.chats.get(run.chat_id)!);
}

/** `asked` or, where nothing names an agent, with the one whose session can be continued. */
export function orLatestAgent(store: Store, task: TaskRecord, asked: Selection): Selection {
  if (asked.agent ?? overridesOf(task).agent ?? defaultsOf(store, task).agent) return asked;
  const latest = latestSelection(store, task);
  return (latest.agent ?? DEFAULT_AGENT) === DEFAULT_AGENT ? asked : { ...latest, ...asked };
}

export function promptWorkflow(store: Store, task: TaskRecord, prompt: string, asked: Selection) {
  return oneStep({
    id: FOLLOW_UP,
    type: "agent",
    prompt: literalTemplate(prompt),
    ...asked,
    session: "continue",
    max_retries: 0,
    project_check: true,
  }, defaultsOf(store, task));
}

/** For a task whose workflow has ended. */
export function beginPromptRound(
  store: Store,
  task: TaskRecord,
  prompt: string,
  { selection = latestSelection(store, task), returnTo = "done" }: {
    selection?: Selection;
    returnTo?: "done" | "aborted";
  } = {},
): TaskChange {
  const snapshot = writeSnapshot(promptWorkflow(store, task, prompt, selection));
  const round = { round: nextRound(task), snapshot, cursor: 0, fields: task.fields, returnTo };
  const work = beginWork(task, { kind: "follow_up", ...round, selection: overridesOf(task) });
  return { ...work, lane_progress: null, edited_step: null };
}

export function beginRevision(
  task: TaskRecord,
  { workflow, fields, loop }: ReturnType<typeof planRevision>,
  more: Pick<Revision, "returnTo" | "comments" | "before">,
): TaskChange {
  const round = { round: nextRound(task), snapshot: writeSnapshot(workflow), cursor: 0, fields };
  const work = beginWork(task, { kind: "revision", ...round, selection: {}, loop, ...more });
  return { ...work, lane_progress: null, edited_step: null };
}

import { GAVE_UP, OUTAGE_PAUSES_MS } from "../../runs/outage.ts";
import { type QuestionRecord, runAgent, type Session } from "../../runs/agent.ts";
import type { RunRecord } from "../../store/runs.ts";
import { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { renderText } from "../../template/step.ts";
import type { AgentStep, Defaults, Selection } from "../../workflow/model.ts";
import { resolveSelection } from "../../workflow/selection.ts";
import { attempt } from "../run/attempt.ts";
import { type Block, block, type Delay, type Outcome } from "../run/outcome.ts";
import { withRetries } from "../run/retries.ts";
import { limitsOf, type Site } from "../run/site.ts";
import { heldByCap, overspent } from "../run/spending.ts";
import type { Services } from "../services.ts";
import { overridesOf } from "../tasks/overrides.ts";
import { transition } from "../transition.ts";

export function runAgentStep(step: AgentStep, site: Site): Promise<Outcome> {
  const { quotas } = site.services;
  return withRetries(step, site, async () => {
    const { session, settings } = planSession(site, step, site.workflow.defaults);
    const quotaDelay = (): Delay | undefined => {
      const until = quotas.heldUntil(session.agent);
      return until ? { kind: "delay", reason: "usage_limit", until } : undefined;
    };
    const held = heldByCap(site) ?? quotaDelay();
    if (held) return held;
    const run = await attempt(step, site, {
      settings,
      prepare(context, failure) {
        const prompt = withFailure(renderText(step.prompt, context), context.Step.Attempt, failure);
        return {
          inputs: { rendered_prompt: prompt },
          perform: (job) => runAgent(job, site.workplace, { ...session, prompt }),
        };
      },
    });
    // A repair that has ended leaves the task blocked as it was.
    if (site.kind === "repair" && run.state !== "interrupted") return undefined;
    const capped = run.state === "interrupted" ? heldByCap(site) : overspent(site);
    if (capped) return capped;
    if (run.failure_reason === "service_unavailable") {
      return afterOutage(site.journal.of(step.id, site));
    }
    if (run.failure_reason !== "usage_limit") return undefined;
    return quotaDelay() ?? block("usage_limit", run.failure_detail!);
  });
}

/** Each outage in a row is followed by a longer pause. A retry after the last starts them afresh. */
function afterOutage(runs: readonly RunRecord[]): Delay | Block {
  const reason = "service_unavailable";
  const inRow = runs.length - 1 - runs.findLastIndex((run) => run.failure_reason !== reason);
  const pauseMs = OUTAGE_PAUSES_MS[(inRow - 1) % (OUTAGE_PAUSES_MS.length + 1)];
  if (pauseMs) return { kind: "delay", reason, until: Date.now() + pauseMs };
  return block(reason, `${runs.at(-1)!.failure_detail}\n${GAVE_UP}`);
}

export type Terms =
  & Selection
  & Pick<AgentStep, "permission_mode" | "on_input" | "input_timeout" | "timeout">;

/** How a task's agent is run on these terms, and the same as settings for the run's record. */
export function planSession(
  at: { services: Services; task: TaskRecord },
  terms: Terms,
  defaults: Defaults,
): { session: Omit<Session, "prompt">; settings: Partial<RunRecord> } {
  const { task, services: { agents, config, store } } = at;
  const chosen = resolveSelection(terms, defaults, overridesOf(task), agents.catalogs());
  const { restricted } = limitsOf(at);
  const mode = restricted ? "restricted" : terms.permission_mode ?? defaults.permission_mode;
  const session = {
    name: "The attempt",
    agent: chosen.agent.value,
    model: chosen.model.value,
    effort: chosen.effort.value,
    restricted: mode === "restricted",
    onInput: terms.on_input ?? defaults.on_input ?? "wait",
    timeoutMs: terms.timeout ?? defaults.timeout ?? config().defaults.agent_timeout,
    inputTimeoutMs: terms.input_timeout ?? defaults.input_timeout ??
      config().defaults.input_timeout,
    questions: questionsOf(store, task.id),
  };
  const settings = {
    agent: session.agent,
    adapter: agents.adapterOf(session.agent),
    model: session.model || null,
    effort: session.effort || null,
    agent_source: chosen.agent.source,
    model_source: chosen.model.source,
    effort_source: chosen.effort.source,
    permission_mode: mode ?? "full-auto",
    timeout_ms: Math.ceil(session.timeoutMs),
  };
  return { session, settings };
}

function questionsOf(store: Store, id: number): QuestionRecord {
  return {
    show(pending_input) {
      transition(store, store.tasks.get(id)!, "awaiting_input", { pending_input });
    },
    withdraw() {
      const task = store.tasks.get(id);
      if (task?.state === "awaiting_input") transition(store, task, "running");
    },
  };
}

/** Every attempt is a new session, so this block is all that it knows of the last one. */
function withFailure(prompt: string, attempt: number, failure?: RunRecord): string {
  if (!failure) return prompt;
  const output = failure.failure_output;
  return [
    prompt.replace(/\n$/, ""),
    "",
    `<previous-attempt-failure attempt="${attempt - 1}">`,
    `reason: ${failure.failure_reason}`,
    ...failure.checked_by === "project" ? [`check: ${failure.rendered_check}`] : [],
    ...output ? ["--- output (last 200 lines) ---", output] : [],
    "</previous-attempt-failure>\n",
  ].join("\n");
}

import type { QuestionRecord, Session } from "../../runs/agent.ts";
import type { RunRecord } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import type { AgentStep, Defaults, Selection } from "../../workflow/model.ts";
import { resolveSelection } from "../../workflow/selection.ts";
import { limitsOf, type Site } from "../run/site.ts";
import type { Services } from "../services.ts";
import { overridesOf } from "../tasks/overrides.ts";
import { transition } from "../transition.ts";

export type Terms =
  & Selection
  & Pick<AgentStep, "permission_mode" | "on_input" | "input_timeout" | "timeout">;

export interface SessionPlan {
  session: Omit<Session, "prompt">;
  settings: Partial<RunRecord>;
}

/** How a task's agent is run on these terms, and the same as settings for the run's record. */
export function planSession(
  at: { services: Services; task: TaskRecord },
  terms: Terms,
  defaults: Defaults,
  /** An agent that takes the place of the chosen one, whose model and effort mean nothing to it. */
  standIn?: string,
): SessionPlan {
  const { task, services: { agents, config, store } } = at;
  const chosen = standIn
    ? resolveSelection({ agent: standIn }, {}, {}, agents.catalogs())
    : resolveSelection(terms, defaults, overridesOf(task), agents.catalogs());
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
    agent_source: standIn ? "fallback" as const : chosen.agent.source,
    model_source: chosen.model.source,
    effort_source: chosen.effort.source,
    permission_mode: mode ?? "full-auto",
    timeout_ms: Math.ceil(session.timeoutMs),
  };
  return { session, settings };
}

/** The step's own agent, and then those of its fallbacks that can run it on the same terms. */
export function planSessions(site: Site, step: AgentStep): SessionPlan[] {
  const { services: { agents, config }, workflow: { defaults } } = site;
  const first = planSession(site, step, defaults);
  const { agent, restricted, onInput } = first.session;
  const fits = (name: string) => {
    const known = agents.catalogs().find((catalog) => catalog.name === name);
    return known && name !== agent && !(restricted && known.restricted === "unsupported") &&
      !(onInput === "require" && known.input === "unsupported");
  };
  const fallback = step.fallback ?? defaults.fallback ?? config().fallback;
  return [first, ...fallback.filter(fits).map((name) => planSession(site, step, defaults, name))];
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

import { betweenCheckpoints } from "../../runs/checkpoints.ts";
import { runConversation } from "../../runs/conversation.ts";
import type { Job, Report } from "../../runs/execute.ts";
import { GAVE_UP, OUTAGE_PAUSES_MS } from "../../runs/outage.ts";
import type { Session } from "../../runs/agent.ts";
import type { RunRecord } from "../../store/runs.ts";
import type { BlockReason } from "../../task/reasons.ts";
import { renderText } from "../../template/step.ts";
import type { AgentStep } from "../../workflow/model.ts";
import { attempt } from "../run/attempt.ts";
import { type Block, block, type Delay, type Outcome } from "../run/outcome.ts";
import { withRetries } from "../run/retries.ts";
import type { Site } from "../run/site.ts";
import { heldByCap, overspent } from "../run/spending.ts";
import { planSessions, type SessionPlan } from "../sessions/plan.ts";
import { continuation, hasWorked, latestAgentRun, retoldTo } from "../sessions/sessions.ts";
import { amend } from "../transition.ts";

/** Why each agent that has been tried in this stay could not do the work. */
type SetAside = Map<string, RunRecord>;

export function runAgentStep(step: AgentStep, site: Site): Promise<Outcome> {
  const setAside: SetAside = new Map();
  return withRetries(step, site, () => {
    const { attended } = site.services.store.tasks.get(site.task.id)!;
    return attended?.step === step.id
      ? checkAttended(step, site, attended.checkpoint)
      : tryAgents(step, site, setAside);
  });
}

/** One attempt, by the first agent that is able to make it. */
async function tryAgents(
  step: AgentStep,
  site: Site,
  setAside: SetAside,
): Promise<Outcome | undefined> {
  const { quotas } = site.services;
  const plans = planSessions(site, step);
  const agents = plans.map(({ session }) => session.agent);
  for (const [at, plan] of plans.entries()) {
    const { agent } = plan.session;
    const isLast = at === plans.length - 1;
    const held = heldByCap(site);
    if (held) return held;
    const isSpent = quotas.heldUntil(agent) || (!isLast && quotas.describe(agent)?.spent);
    if (isSpent || setAside.has(agent)) continue;
    const run = await attemptWith(plan, step, site, plans.length > 1);
    // A repair that has ended leaves the task blocked as it was.
    if (site.kind === "repair" && run.state !== "interrupted") return undefined;
    const capped = run.state === "interrupted" ? heldByCap(site) : overspent(site);
    if (capped || run.state !== "interrupted" || !isUnable(run)) return capped;
    site.signal.throwIfAborted();
    setAside.set(agent, run);
  }
  return heldByCap(site) ?? whenNoneIsAble(step, site, agents, setAside);
}

function isUnavailable(reason: string | null) {
  return reason === "agent_unavailable" || reason === "agent_unauthenticated";
}

function isUnable({ failure_reason: reason }: RunRecord): boolean {
  return reason === "usage_limit" || reason === "service_unavailable" || isUnavailable(reason);
}

/** It waits for the first that may be back, and otherwise blocks for the first one's reason. */
function whenNoneIsAble(step: AgentStep, site: Site, agents: string[], setAside: SetAside) {
  const outcomes = agents.flatMap((agent): Delay | Block | [] => {
    const [{ quotas }, run] = [site.services, setAside.get(agent)];
    const hasMetLimit = run?.failure_reason === "usage_limit";
    const until = hasMetLimit ? quotas.resumesAt(agent) : quotas.heldUntil(agent);
    if (until) return { kind: "delay", reason: "usage_limit", until };
    if (run?.failure_reason === "service_unavailable") {
      return afterOutage(site.journal.of(step.id, site).filter((run) => run.agent === agent));
    }
    return run ? block(run.failure_reason as BlockReason, run.failure_detail!) : [];
  });
  const delays = outcomes.filter((outcome) => outcome.kind === "delay");
  return delays.sort((a, b) => a.until - b.until)[0] ?? outcomes[0];
}

/** Each outage in a row is followed by a longer pause. A retry after the last starts them afresh. */
function afterOutage(runs: readonly RunRecord[]): Delay | Block {
  const reason = "service_unavailable";
  const inRow = runs.length - 1 - runs.findLastIndex((run) => run.failure_reason !== reason);
  const pauseMs = OUTAGE_PAUSES_MS[(inRow - 1) % (OUTAGE_PAUSES_MS.length + 1)];
  if (pauseMs) return { kind: "delay", reason, until: Date.now() + pauseMs };
  return block(reason, `${runs.at(-1)!.failure_detail}\n${GAVE_UP}`);
}

/** With `hasFallback`, an agent that is missing or logged out spends no retry. */
function attemptWith(plan: SessionPlan, step: AgentStep, site: Site, hasFallback: boolean) {
  return attempt(step, site, {
    settings: plan.settings,
    prepare(context, failure) {
      const prompt = withFailure(renderText(step.prompt, context), context.Step.Attempt, failure);
      return {
        inputs: { rendered_prompt: prompt },
        async perform(job) {
          const conversation = await conversationOf(job, step, site, { ...plan.session, prompt });
          const { verdict, facts } = await runConversation(job, site.workplace, conversation);
          if (!hasFallback || verdict.kind !== "failed") return { verdict, facts };
          const { reason, detail } = verdict;
          return {
            verdict: isUnavailable(reason) ? { kind: "limited", reason, detail } : verdict,
            facts,
          };
        },
      };
    },
  });
}

async function conversationOf(job: Job, step: AgentStep, site: Site, session: Session) {
  const { services: { store }, task } = site;
  const attempts = site.journal.of(step.id, site)
    .filter((run) => run.id > site.staleUpTo && run.id !== job.run.id && hasWorked(run));
  const continues = step.session ? step.session === "continue" : followsHandOff(job, site);
  const sinceLastEnded = attempts.findLastIndex(({ state }) => state !== "interrupted") + 1;
  const own = continues ? attempts : attempts.slice(sinceLastEnded);
  return {
    ...session,
    ...await continuation(job, task.id, { ...session, own, continues }),
    // A resolver has to keep to its conflict.
    listens: !site.conflicts,
    retold: retoldTo(store, task, (id) => continues || attempts.some((run) => run.id === id)),
  };
}

/** Whether this is the first agent of a task that took over from a chat. */
function followsHandOff({ run }: Job, { task, journal }: Site): boolean {
  return task.source_chat_id !== null &&
    !journal.runs.some((other) =>
      other.id < run.id && other.agent && other.state !== "interrupted"
    );
}

/** The attempt that a person has made in the agent's own program, which has only to be judged. */
async function checkAttended(step: AgentStep, site: Site, checkpoint?: string) {
  const { services: { store }, task, workplace } = site;
  const { agent, adapter, session_id } = latestAgentRun(store, task) ?? {};
  const result = "A person did this in the agent's own program.";
  const facts = { checkpoint_before: checkpoint, result_summary: result };
  const judged = () => Promise.resolve<Report>({ verdict: { kind: "succeeded" }, facts });
  await attempt(step, site, {
    settings: { agent, adapter, session_id, session_note: "attached" },
    isByHand: true,
    onEnd({ state }) {
      // One that is cut short is judged anew, with no agent.
      if (state !== "interrupted") amend(store, task, { attended: null });
    },
    prepare: () => ({
      inputs: {},
      perform: (job) => betweenCheckpoints(job, workplace.workspace, judged),
    }),
  });
  return undefined;
}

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

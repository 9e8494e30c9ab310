import type { RunRecord } from "../../store/runs.ts";
import { renderText } from "../../template/step.ts";
import type { AgentStep } from "../../workflow/model.ts";
import { resolveSelection } from "../../workflow/selection.ts";
import { runSession, type Session } from "../run/attempt/agent-session.ts";
import { attempt } from "../run/attempt/attempt.ts";
import type { Body } from "../run/attempt/job.ts";
import { withRetries } from "../run/attempt/retry.ts";
import type { Outcome } from "../run/outcome.ts";
import { limitsOf, type Site } from "../run/site.ts";
import { overspent } from "../run/spending.ts";
import { overridesOf } from "../tasks/overrides.ts";

export function runAgentStep(step: AgentStep, site: Site): Promise<Outcome> {
  return withRetries(step, site, async () => {
    const body = agentBody(step, site);
    const until = site.services.quotas.heldUntil(body.settings.agent!);
    if (until) return { kind: "hold", reason: "usage_limit", until };
    const verdict = await attempt(step, site, body);
    if (verdict.kind === "limited") return verdict.outcome;
    return site.task.repair ? undefined : overspent(site);
  });
}

function agentBody(step: AgentStep, site: Site): Body {
  const { task, workflow: { defaults }, services: { agents, config } } = site;
  const chosen = resolveSelection(step, defaults, overridesOf(task), agents.catalogs());
  const { restricted } = limitsOf(site);
  const mode = restricted ? "restricted" : step.permission_mode ?? defaults.permission_mode;
  const session: Omit<Session, "prompt"> = {
    agent: chosen.agent.value,
    model: chosen.model.value,
    effort: chosen.effort.value,
    restricted: mode === "restricted",
    onInput: step.on_input ?? defaults.on_input ?? "wait",
    inputTimeoutMs: step.input_timeout ?? defaults.input_timeout ?? config().defaults.input_timeout,
  };
  return {
    timeoutMs: step.timeout ?? defaults.timeout ?? config().defaults.agent_timeout,
    settings: {
      agent: session.agent,
      adapter: agents.adapterOf(session.agent),
      model: session.model || null,
      effort: session.effort || null,
      agent_source: chosen.agent.source,
      model_source: chosen.model.source,
      effort_source: chosen.effort.source,
      permission_mode: mode ?? "full-auto",
    },
    prepare(context, failure) {
      const prompt = withFailure(renderText(step.prompt, context), context.Step.Attempt, failure);
      return {
        inputs: { rendered_prompt: prompt },
        start: (job, timeout) => runSession({ ...session, prompt }, site, job, timeout),
      };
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

import { runScript, scriptReport } from "../../runs/script.ts";
import { renderCommand } from "../../template/step.ts";
import type { CommandStep } from "../../workflow/model.ts";
import { DEFAULT_SHELL } from "../../workflow/platform.ts";
import { attempt, type Body } from "../run/attempt.ts";
import type { Outcome } from "../run/outcome.ts";
import { withRetries } from "../run/retries.ts";
import type { Site } from "../run/site.ts";

export function runCommandStep(step: CommandStep, site: Site): Promise<Outcome> {
  return withRetries(step, site, async () => {
    await attempt(step, site, commandBody(step, site));
    return undefined;
  });
}

function commandBody(step: CommandStep, { workflow, services, workplace }: Site): Body {
  const { shell, env } = step;
  const timeoutMs = step.timeout ?? workflow.defaults.timeout ??
    services.config().defaults.command_timeout;
  return {
    settings: { shell: shell ?? DEFAULT_SHELL, timeout_ms: Math.ceil(timeoutMs) },
    env,
    prepare(context) {
      const rendered = renderCommand(step.run, context, shell ?? DEFAULT_SHELL);
      const script = { ...rendered, name: "attempt", shell, timeoutMs } as const;
      return {
        inputs: { rendered_run: script.display },
        perform: (job) => runScript(job, workplace, script).then(scriptReport),
      };
    },
  };
}

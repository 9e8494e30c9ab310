import { tailBytes } from "../../base/text.ts";
import { renderCommand } from "../../template/step.ts";
import type { CommandStep } from "../../workflow/model.ts";
import { DEFAULT_SHELL } from "../../workflow/platform.ts";
import { attempt } from "../run/attempt/attempt.ts";
import { type Body, runScript } from "../run/attempt/job.ts";
import { withRetries } from "../run/attempt/retry.ts";
import type { Outcome } from "../run/outcome.ts";
import { SUMMARY_BYTES } from "../run/record.ts";
import type { Site } from "../run/site.ts";
import { overspent } from "../run/spending.ts";

export function runCommandStep(step: CommandStep, site: Site): Promise<Outcome> {
  return withRetries(step, site, async () => {
    await attempt(step, site, commandBody(step, site));
    return overspent(site);
  });
}

function commandBody(step: CommandStep, site: Site): Body {
  const { workflow, services } = site;
  const { shell, env } = step;
  return {
    timeoutMs: step.timeout ?? workflow.defaults.timeout ??
      services.config().defaults.command_timeout,
    settings: { shell: shell ?? DEFAULT_SHELL },
    env,
    onSuccess() {
      if (!site.signal.aborted && !overspent(site)) site.leave?.(step);
    },
    prepare(context) {
      const script = renderCommand(step.run, context, shell ?? DEFAULT_SHELL);
      return {
        inputs: { rendered_run: script.display },
        async start(job) {
          const { verdict, code, stdout, combined } = await runScript(job, "run", {
            ...script,
            shell,
            stopsAtFailure: site.stopsAtFailure,
          });
          const result_summary = tailBytes(combined, SUMMARY_BYTES);
          return { verdict, facts: { exit_code: code, result: stdout, result_summary } };
        },
      };
    },
  };
}

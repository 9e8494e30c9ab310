import { betweenCheckpoints } from "../../runs/checkpoints.ts";
import { runScript, scriptReport } from "../../runs/script.ts";
import { renderCommand } from "../../template/step.ts";
import type { CommandStep } from "../../workflow/model.ts";
import { DEFAULT_SHELL } from "../../workflow/platform.ts";
import { agentSteps } from "../../workflow/selection.ts";
import { attempt, type Body } from "../run/attempt.ts";
import type { Outcome } from "../run/outcome.ts";
import { withRetries } from "../run/retries.ts";
import type { Site } from "../run/site.ts";
import { hostWorkplace, type Workplace } from "../../workspaces/place/workplace.ts";

export function runCommandStep(step: CommandStep, given: Site): Promise<Outcome> {
  const site = step.where === "host" && given.workplace.container ? onHost(given) : given;
  return withRetries(step, site, async () => {
    await attempt(step, site, commandBody(step, site));
    return undefined;
  });
}

/** Its git runs no hook, as one can be a file that was written in the container, or run such. */
function onHost(site: Site): Site {
  const host = hostWorkplace(site.services, site.workplace.workspace);
  const unhooked = { GIT_CONFIG_PARAMETERS: "'core.hooksPath=/dev/null'" };
  const environment: Workplace["environment"] = (own) => host.environment({ ...unhooked, ...own });
  return { ...site, workplace: { ...host, environment, sandbox: site.workplace.sandbox } };
}

function commandBody(step: CommandStep, { workflow, services, workplace, task }: Site): Body {
  // Without an agent there is no work to go back to, and a checkpoint costs more than most commands.
  const besideAgents = task.workspace.checkpoint_ref !== null || agentSteps(workflow).length > 0;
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
        perform(job) {
          const run = () => runScript(job, workplace, script).then(scriptReport);
          return besideAgents ? betweenCheckpoints(job, workplace.workspace, run) : run();
        },
      };
    },
  };
}

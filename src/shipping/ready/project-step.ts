import type { Site } from "../../engine/run/site.ts";
import { literalTemplate } from "../../template/step.ts";

/** Runs a command of the project file as the run `__NAME`, and says why if it fails. */
export async function runProjectStep(
  site: Site,
  name: "setup" | "teardown",
  script: string,
  timeout: number,
): Promise<string | undefined> {
  const { journal } = site;
  const id = `__${name}`;
  const step = { id, name, run: literalTemplate(script), timeout, max_retries: 0 };
  // An earlier run may have been in a worktree that has since been made anew.
  await site.execute({ ...step, type: "command" }, {
    ...site,
    staleUpTo: journal.lastId,
    stopsAtFailure: name === "setup",
  });
  // Not the outcome: a cost cap that is already spent would pass a success off as a block.
  const run = journal.of(id, site).at(-1)!;
  if (run.state === "succeeded") return undefined;
  return run.failure_detail?.replace(`Step "${id}" failed. `, "") ?? "It was cut short.";
}

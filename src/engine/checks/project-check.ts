import { asByproduct } from "../../git/byproducts.ts";
import { filesAsTree } from "../../git/files-tree.ts";
import type { Repo } from "../../git/git.ts";
import { filesSeenBy } from "../../runs/checkpoints.ts";
import type { Job, Report } from "../../runs/execute.ts";
import { runScript, type ScriptResult } from "../../runs/script.ts";
import type { AgentStep } from "../../workflow/model.ts";
import { isLastRoundOfChecks } from "../run/retries.ts";
import type { Site } from "../run/site.ts";
import { type BaseVerdict, checkBase } from "./base.ts";
import { describeCommand, type ProjectCommand, type ProjectCommands } from "./project.ts";
import { noteUnchecked, noteVerdict } from "./result.ts";
import { setupAdvice, testedNothing } from "./trial.ts";

/** Runs the project's check after an agent, if it is due. Undefined if it gave no verdict. */
export async function runProjectCheck(
  step: AgentStep,
  site: Site,
  job: Job,
  commands: ProjectCommands,
  isByHand = false,
): Promise<Report | undefined> {
  const { services, task, worktree } = site;
  const { check } = commands;
  const unchecked = (why: string) => void noteUnchecked(services.store, task.id, why);
  if (!isByHand && !await isDue(step, site, job)) {
    return unchecked("the last agent to run changed nothing");
  }
  if ("whyNone" in check) return unchecked(check.whyNone);

  const ms = step.check_timeout ?? commands.timeoutMs;
  const label = describeCommand(check);
  job.save({ rendered_check: check.script, check_timeout_ms: Math.ceil(ms) });
  const run = () =>
    runScript(job, site.workplace, { name: "check", script: check.script, timeoutMs: ms });
  const { result, tree } = await onSettledFiles(worktree, run);
  if (job.signal.aborted) return { verdict: { kind: "ended" } };
  const facts = { check_exit_code: result.code, checked_by: "project" } as const;
  if (!result.failure) {
    await noteVerdict(services, task.id, label, true, tree);
    return { verdict: { kind: "succeeded" }, facts };
  }

  const mayNotRun = check.guessed && (setupFailed(site) || testedNothing(result));
  const base = mayNotRun || isLastRoundOfChecks(step, site)
    ? await checkBase(site, job, { ...commands, check, timeoutMs: ms })
    : undefined;
  if (job.signal.aborted) return { verdict: { kind: "ended" } };
  if (mayNotRun && base === "cannot_run") {
    return unchecked(whyNotRun(site, commands, check, result));
  }
  await noteVerdict(services, task.id, label, false);
  const detail = `${result.failure}\nThe check is: ${label}${base ? onBase(site, base) : ""}` +
    (commands.setup ? "" : setupAdvice(result));
  const output = result.output || result.failure;
  return { verdict: { kind: "failed", reason: "check_failed", detail, output }, facts };
}

/**
 * A pass speaks only for the `tree` that the check began with. If a formatter in the check, a person
 * or another step has changed that meanwhile, the check runs once more.
 */
async function onSettledFiles(worktree: Repo, run: () => Promise<ScriptResult>) {
  const once = async () => ({
    tree: await filesAsTree(worktree),
    result: await asByproduct(worktree, run, { isCheck: true }),
  });
  const first = await once();
  return first.result.failure || first.tree === await filesAsTree(worktree) ? first : await once();
}

/** An agent that is sent back cannot get past the check by doing nothing, or by undoing all. */
async function isDue(step: AgentStep, site: Site, job: Job): Promise<boolean> {
  const runs = site.journal.of(step.id, site).filter(({ id }) => id > site.staleUpTo);
  if (runs.some((run) => run.checked_by === "project")) return true;
  // A person's changes were there before the attempt that stands for them began.
  if (runs.some((run) => run.session_note === "attached")) return true;
  return runs.find((run) => run.tree_before)?.tree_before !== await filesSeenBy(job, site.worktree);
}

/** Only a setup that was guessed lets the steps run after it has failed. */
function setupFailed({ journal }: Site): boolean {
  return journal.runs.findLast((run) => run.kind === "setup")?.state === "failed";
}

function whyNotRun(
  site: Site,
  { setup }: ProjectCommands,
  check: ProjectCommand,
  { output }: ScriptResult,
): string {
  const said = output.trim().split("\n").at(-1)?.slice(0, 200);
  const cause = setup && setupFailed(site)
    ? `${describeCommand(setup)} failed`
    : `${describeCommand(check)} cannot run${said ? `: ${said}` : ""}`;
  return `${cause}; run \`vincent init\`, and edit what it writes to .vincent/project.yaml`;
}

function onBase({ task }: Site, verdict: BaseVerdict): string {
  const base = `${task.workspace.base_branch} (${
    task.workspace.base_sha!.slice(0, 7)
  }), where the task started`;
  return {
    passes: `\nIt passes on ${base}, so the task's changes break it.`,
    fails: `\nIt fails on ${base}, too.`,
    cannot_run: `\nIt fails on ${base}, too: it cannot be set up or started there.`,
  }[verdict];
}

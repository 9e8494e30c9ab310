import { messageOf, VincentError } from "../../base/errors.ts";
import {
  type CheckCommands,
  describeCommand,
  projectCommands,
} from "../../engine/checks/project.ts";
import { noteUnchecked, noteVerdict } from "../../engine/checks/result.ts";
import { couldNotRun, setupAdvice, type Trial, tryCommands } from "../../engine/checks/trial.ts";
import { lineTo } from "../../git/landing/commit.ts";
import { treeOf } from "../../git/refs.ts";
import { runScript } from "../../runs/script.ts";
import type { LandingMove } from "../../task/landing.ts";
import { addUntrackedParts } from "../../workspaces/ready/ready.ts";
import { type Landing, short } from "./landing.ts";
import { Refusal } from "./refusal.ts";
import { clearScratch, scratchAt, tearDownScratch, workplaceFor } from "./scratch.ts";
import { againIfPodLost } from "../../process/cluster/errors.ts";

/** The project's commands, unless this landing is to run none. */
export async function readCommands(landing: Landing): Promise<CheckCommands | undefined> {
  const { services, task, claim, say } = landing;
  if (!claim().check) return void say("Landing without a check, as asked.");
  const commands = await projectCommands(services, task, "landing").catch((error) => {
    if (!(error instanceof VincentError)) throw error;
    throw new Refusal("check_failed", messageOf(error), "Fix that file, then land again");
  });
  const { check } = commands;
  if ("whyNone" in check) return goUnchecked(landing, check.whyNone);
  say(`The check is: ${describeCommand(check)}`);
  return { ...commands, check };
}

function goUnchecked({ services, task, say }: Landing, why: string): undefined {
  say(`Landing without a check: ${why}.`);
  noteUnchecked(services.store, task.id, why);
}

/**
 * Checks each commit that the base's own line is to gain. The last goes first: it matters most. False
 * if the check was a guess that cannot run.
 */
export async function checkMove(landing: Landing, commands: CheckCommands, move: LandingMove) {
  const { repo, services, task } = landing;
  const label = describeCommand(commands.check);
  const trial = await tryCommit(landing, commands, move.to);
  const base = isGuessAtFault(commands, trial) ? await tryBase(landing, commands, move) : {};
  if (commands.check.guessed && couldNotRun(trial) && couldNotRun(base)) {
    goUnchecked(landing, `${label} cannot run, with or without the task`);
    return false;
  }
  const judged = (each: Trial) => base.setup ? { check: each.check } : each;
  mustPass(landing, commands, judged(trial), {
    where: `with task ${task.id} merged in`,
    hint: `Bring the base in and have its agent fix that: vincent task sync ${task.id} --resolve`,
  });
  const earlier = landing.claim().strategy === "rebase"
    ? (await lineTo(repo, move.to, [move.onto])).slice(0, -1)
    : [];
  for (const { sha, message } of earlier) {
    const subject = message.split("\n")[0];
    landing.say(`Checking the earlier commit ${short(sha)}: ${subject}`);
    // Made anew, since submodules and whatever a setup installed would outlast a reset.
    await clearScratch(landing);
    mustPass(landing, commands, judged(await tryCommit(landing, commands, sha)), {
      where: `at the commit "${subject}" of task ${task.id}, though its last commit passes`,
      hint: `Land it as one commit: vincent task land ${task.id} --strategy squash`,
    });
  }
  await noteVerdict(services, task.id, label, true, await treeOf(repo, move.tip));
  return true;
}

/** Only the base can tell a wrong guess from a task that has broken the manifest. */
function isGuessAtFault({ setup, check }: CheckCommands, trial: Trial): boolean {
  return (setup?.guessed === true && !!trial.setup) || (check.guessed && couldNotRun(trial));
}

async function tryBase(landing: Landing, commands: CheckCommands, { onto }: LandingMove) {
  landing.say(
    `Trying the same on ${landing.task.workspace.base_branch}, without the task's changes.`,
  );
  await clearScratch(landing);
  return await tryCommit(landing, commands, onto);
}

function tryCommit(landing: Landing, commands: CheckCommands, commit: string): Promise<Trial> {
  return againIfPodLost(() => tryOnce(landing, commands, commit), landing.signal);
}

/** Readies the scratch worktree at `commit` as a task's would be, and runs the check there. */
async function tryOnce(
  landing: Landing,
  commands: CheckCommands,
  commit: string,
): Promise<Trial> {
  const { services, workspace, scratch, job, signal } = landing;
  landing.note({ phase: "preparing" });
  await scratchAt(landing, commit);
  await addUntrackedParts(services, workspace, scratch, signal).catch((error) => {
    throw error instanceof VincentError ? unready(error) : error;
  });
  await using workplace = await workplaceFor(landing, signal);
  const { teardown, timeoutMs: timeout } = commands;
  if (teardown) landing.note({ teardown: { script: teardown, timeout } });
  try {
    return await tryCommands(scratch, commands, async (name, script) => {
      if (name === "check") landing.note({ phase: "checking" });
      const result = await runScript(job, workplace, { name, script, timeoutMs: timeout });
      if (name === "check") job.save({ rendered_check: script, check_exit_code: result.code });
      signal.throwIfAborted();
      return result;
    });
  } finally {
    await tearDownScratch(landing, workplace);
  }
}

function unready({ message, hint = "Fix that, then land again" }: VincentError): Refusal {
  return new Refusal("setup_failed", message, hint);
}

/** How a failure is told. */
interface Blame {
  where: string;
  hint: string;
}

function mustPass({ task }: Landing, commands: CheckCommands, trial: Trial, blame: Blame): void {
  const name = trial.setup ? "setup" : "check";
  const result = trial[name];
  if (!result) return;
  const { where, hint } = blame;
  const command = commands[name]!;
  const which = command.guessed ? `${name} ${describeCommand(command)}` : name;
  const detail =
    `The ${which} failed on ${task.workspace.base_branch} ${where}.\n${result.failure}`;
  throw new Refusal(`${name}_failed`, detail, hint + (commands.setup ? "" : setupAdvice(result)));
}

import { messageOf, VincentError } from "../../base/errors.ts";
import { PROJECT_FILE, type ProjectFile } from "../../config/project-file.ts";
import { projectFileOf } from "../../engine/checks/project.ts";
import type { Workplace } from "../../engine/workplace/workplace.ts";
import { lineTo } from "../../git/landing/commit.ts";
import type { LandingMove } from "../../store/task-record.ts";
import { furnish } from "../ready/furnish.ts";
import { runCommand, tearDown, workplaceFor } from "./commands.ts";
import { type Landing, short } from "./landing.ts";
import { catchUpCommand, Refusal } from "./refusal.ts";
import { clearScratch, scratchAt } from "./scratch.ts";

/** The project's commands, unless this landing is to run none. */
export async function readCommands(
  { site, claim, say }: Landing,
): Promise<ProjectFile | undefined> {
  if (!claim().check) return void say("Landing without a check, as asked.");
  try {
    const commands = await projectFileOf(site.services, site.task);
    if (commands.check) return commands;
  } catch (error) {
    throw new Refusal("check_failed", messageOf(error), "Mend that file, then land again");
  }
  say(`Landing without a check: ${PROJECT_FILE} names none.`);
}

/** Checks each commit that the base's own line is to gain. The last goes first: it matters most. */
export async function checkMove(landing: Landing, commands: ProjectFile, move: LandingMove) {
  const { repo, site: { task } } = landing;
  await checkCommit(landing, commands, move.to, (name) => ({
    where: `with task ${task.id} merged in`,
    hint: `Have it mended: ${catchUpCommand(task, `make the project ${name} pass`)}`,
  }));
  if (landing.claim().strategy !== "rebase") return;
  for (const { sha, message } of (await lineTo(repo, move.to, [move.onto])).slice(0, -1)) {
    const subject = message.split("\n")[0];
    landing.say(`Checking the earlier commit ${short(sha)}: ${subject}`);
    // Made anew, since submodules and whatever a setup installed would outlast a reset.
    await clearScratch(landing);
    await checkCommit(landing, commands, sha, () => ({
      where: `at the commit "${subject}" of task ${task.id}, though its last commit passes`,
      hint: `Land it as one commit: vincent task land ${task.id} --strategy squash`,
    }));
  }
}

/** How a failure of the named command is told. */
type Blame = (name: "setup" | "check") => { where: string; hint: string };

/** Readies the scratch worktree at `commit` as a task's would be, and runs the check there. */
async function checkCommit(landing: Landing, commands: ProjectFile, commit: string, blame: Blame) {
  const { worktree: scratch, signal } = landing.site;
  landing.note({ phase: "preparing" });
  await scratchAt(landing, commit);
  await furnish(landing.repo, scratch, signal).catch((error) => {
    throw error instanceof VincentError ? unready(error) : error;
  });
  await using workplace = await workplaceFor(landing, signal);
  const { teardown: script, timeout } = commands;
  if (script) landing.note({ teardown: { script, timeout } });
  try {
    await mustPass(landing, workplace, "setup", commands, blame);
    landing.note({ phase: "checking" });
    await mustPass(landing, workplace, "check", commands, blame);
  } finally {
    await tearDown(landing, workplace);
  }
}

function unready({ message, hint = "Mend that, then land again" }: VincentError): Refusal {
  return new Refusal("setup_failed", message, hint);
}

async function mustPass(
  landing: Landing,
  workplace: Workplace,
  name: "setup" | "check",
  { [name]: script, timeout }: ProjectFile,
  blame: Blame,
): Promise<void> {
  const { task, signal } = landing.site;
  const fault = script && await runCommand(landing, workplace, { name, script, timeout }, signal);
  signal.throwIfAborted();
  if (!fault) return;
  const { where, hint } = blame(name);
  const detail = `The ${name} failed on ${task.base_branch} ${where}.\n${fault}`;
  throw new Refusal(`${name}_failed`, detail, hint);
}

import { join } from "node:path";
import { entryAt } from "../../disk/lookup.ts";
import type { CheckCommands, ProjectCommands } from "../../engine/checks/project.ts";
import { testedNothing } from "../../engine/checks/tools.ts";
import type { ScriptResult } from "../../engine/run/attempt/job.ts";
import type { Repo } from "../../git/git.ts";

/** How the project's commands fared on a commit. Each is there only if it failed. */
export interface Trial {
  setup?: ScriptResult;
  check?: ScriptResult;
}

/** None is guessed where the dependencies are a link: `npm ci` would empty the user's own. */
export async function setupFor(worktree: Repo, { setup }: ProjectCommands) {
  const isLinked = (await entryAt(join(worktree.path, "node_modules")))?.isSymlink;
  return setup?.guessed && isLinked ? undefined : setup;
}

/** Runs the setup and the check in a fresh worktree. The check may not need a setup that was guessed. */
export async function tryCommands(
  worktree: Repo,
  commands: CheckCommands,
  run: (name: "setup" | "check", script: string) => Promise<ScriptResult>,
): Promise<Trial> {
  const [setup, check] = [await setupFor(worktree, commands), commands.check];
  const failed = (result: ScriptResult) => result.failure ? result : undefined;
  const trial = { setup: setup && failed(await run("setup", setup.script)) };
  if (trial.setup && !setup?.guessed) return trial;
  return { ...trial, check: failed(await run("check", check.script)) };
}

/** Whether it failed for want of the means to test anything. */
export function couldNotRun({ setup, check }: Trial): boolean {
  return check !== undefined && (setup !== undefined || testedNothing(check));
}

import { join } from "node:path";
import { PROJECT_FILE } from "../../config/project-file.ts";
import { entryAt } from "../../disk/lookup.ts";
import type { Repo } from "../../git/git.ts";
import type { ScriptResult } from "../../runs/script.ts";
import type { CheckCommands, ProjectCommands } from "./project.ts";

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

/** How a command ended. */
interface Ending {
  code: number | null;
  output?: string;
}

/** A shell's, make's, PowerShell's and uv's words for it; then deno's and pytest's for no tests. */
const NOTHING_RAN =
  /^\S*sh: .*not found$|^make.*Error 127$|is not recognized as|Failed to spawn|No test modules found|no tests ran/m;

const NO_DEPENDENCY = /Cannot find (module|package) '[^./]|No module named /;

/** Whether a check failed without having tested anything. */
export function testedNothing({ code, output = "" }: Ending): boolean {
  return code === 126 || code === 127 || NOTHING_RAN.test(output);
}

/** What to add to the failure of a check in a worktree that had no setup. */
export function setupAdvice(ending: Ending): string {
  if (!testedNothing(ending) && !NO_DEPENDENCY.test(ending.output ?? "")) return "";
  return "\nA new worktree has no dependencies until a setup installs them. " +
    `Add a line such as "setup: npm ci" to ${PROJECT_FILE}.`;
}

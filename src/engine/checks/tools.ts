import { PROJECT_FILE } from "../../config/project-file.ts";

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
  return "\nA new worktree has no dependencies until a setup installs them. `vincent init` " +
    `writes one into ${PROJECT_FILE}.`;
}

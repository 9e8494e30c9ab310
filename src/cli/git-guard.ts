// What the git on an agent's PATH runs. It is no command: its arguments are git's.
import { delimiter, dirname } from "node:path";
import { pathVariable } from "../config/environment.ts";
import { stderr } from "../display/terminal.ts";
import { userEnvironment } from "../process/self.ts";
import { GUARD_VARIABLE } from "../runs/git-guard/guarded.ts";
import { splitCommand } from "../runs/git-guard/intents.ts";
import { type Ask, judge } from "../runs/git-guard/judge.ts";

/** What `embedded/git-guard.sh` takes each exit code to mean. */
const EXIT_CODES = { allowed: 0, refused: 1, skipped: 3 };

export function guardGit(argv: string[], env = userEnvironment()): number {
  const guarded = env[GUARD_VARIABLE];
  if (!guarded) return EXIT_CODES.allowed;
  const { own, command, args } = splitCommand(argv);
  const ask: Ask = (...query) => {
    const git = new Deno.Command("git", {
      args: [...own, ...query],
      env,
      clearEnv: true,
      stdin: "null",
    });
    const { success, stdout } = git.outputSync();
    return success ? new TextDecoder().decode(stdout).trimEnd() : "";
  };
  const judgement = judge(command, args, { guarded: JSON.parse(guarded), ask, env });
  if (judgement.kind !== "allowed") {
    stderr.line(`vincent ${judgement.kind} git ${command}: ${judgement.why}`);
  }
  return EXIT_CODES[judgement.kind];
}

/** On Windows, where this program stands in for git.exe and so has to run the real one too. */
export async function actAsGit(argv: string[]): Promise<number> {
  const env = userEnvironment();
  const name = pathVariable(env);
  const here = dirname(Deno.execPath());
  env[name] = env[name]!.split(delimiter).filter((folder) => folder !== here).join(delimiter);
  const code = guardGit(argv, env);
  if (code !== EXIT_CODES.allowed) return code === EXIT_CODES.skipped ? 0 : code;
  return (await new Deno.Command("git", { args: argv, env, clearEnv: true }).spawn().status).code;
}

import { join } from "node:path";
import { shellWord } from "../base/text.ts";
import { withFirstOnPath } from "../config/environment.ts";
import { runTokenEnvironment } from "../config/presence.ts";
import type { Workplace } from "../workspaces/place/workplace.ts";
import type { Credential } from "./credential.ts";
import { type Job, launchIn } from "./execute.ts";
import { withGitGuard } from "./git-guard/install.ts";
import { agentSandbox, runFolder } from "./sandbox.ts";

type Environment = Record<string, string>;

/** What tells `vincent` and `git` whose they are. */
const IDENTITY = /^VINCENT_(RUN|RUN_DATA_DIR|GIT_GUARD|GUARDED_REPOS|(TASK|STEP|CHAT)_ID)$/;

/**
 * An agent on the host gets a `vincent` with its own rights, a guarded `git` and its sandbox, which
 * last as long as `stack`.
 */
export async function launchAgentIn(
  job: Job,
  workplace: Workplace,
  { agent, cwd, token, caller }: Credential & { agent: string; cwd?: string },
  stack: AsyncDisposableStack,
) {
  const { services } = job;
  const launch = { ...launchIn(job, workplace), ...cwd && { cwd } };
  const { container, workspace } = workplace;
  if (container) {
    job.save({ sandbox: workplace.pod ? "pod" : "container" });
    return launch;
  }
  const { chat_id } = workspace;
  const workspaces = chat_id === null ? [workspace] : services.store.workspaces.ofChat(chat_id);
  const folder = await runFolder(job, stack);
  const identified = { ...launch.env, ...runTokenEnvironment(services.dirs, token) };
  const env = await withIdentityOnPath(
    await withGitGuard(services, workspaces, identified),
    folder,
  );
  const sandbox = await agentSandbox(job, workplace, {
    ...{ workspaces, env, folder, cwd: launch.cwd, restricted: caller.restricted },
    agentNames: services.agents.namesOf(agent),
  });
  return { ...launch, env, place: sandbox ?? launch.place };
}

/**
 * Some CLIs can be set to pass their commands little but PATH, which would leave `vincent` with the
 * user's rights and `git` unguarded. So each can put the variables back, from a file on PATH. No
 * `git` goes in this folder, since builds such as CMake's keep its path beyond the run.
 */
async function withIdentityOnPath(env: Environment, folder: string): Promise<Environment> {
  if (Deno.build.os === "windows") return env;
  const identity = Object.entries(env).filter(([name]) => IDENTITY.test(name))
    .map(([name, value]) => `${name}=${shellWord(value)}`);
  const file = join(folder, "vincent-identity");
  const script = [
    "#!/bin/sh",
    `[ -n "\${VINCENT_RUN_DATA_DIR-}" ] || . ${shellWord(file)}`,
    `here=${shellWord(folder)}:`,
    'PATH=${PATH%%"$here"*}${PATH#*"$here"}',
    'exec vincent "$@"',
  ].join("\n");
  await Deno.writeTextFile(file, `export ${identity.join(" ")}\n`, { mode: 0o700 });
  await Deno.writeTextFile(join(folder, "vincent"), `${script}\n`, { mode: 0o700 });
  return withFirstOnPath(env, folder);
}

// Which runs go in a sandbox, and putting them there.
import { dirname, join } from "node:path";
import { paths } from "../config/dirs.ts";
import { removeTree } from "../disk/tree.ts";
import type { Place } from "../process/place.ts";
import {
  findSandbox,
  type NoSandbox,
  type Sandbox,
  SandboxError,
  sandboxPlace,
} from "../process/sandbox/sandbox.ts";
import type { Workspace } from "../store/workspaces.ts";
import { type SandboxMode, stricter } from "../workflow/sandbox.ts";
import { sandboxLayout } from "../workspaces/place/sandbox.ts";
import type { Workplace } from "../workspaces/place/workplace.ts";
import type { Job } from "./execute.ts";
import { globalSettings } from "./git-guard/guarded.ts";

/** An agent or a check that is about to start. */
interface Start {
  workspaces: readonly Workspace[];
  cwd: string;
  env: Record<string, string>;
  agentNames: string[];
  /** From `runFolder`. */
  folder: string;
}

type Choice =
  | { confinement: "auto" | "strict"; sandbox: Sandbox }
  | { confinement: "off" | "unavailable"; sandbox?: never };

/** Whether what the machine has can give this mode. Only bubblewrap can give `auto`. */
export function serves(found: Sandbox | NoSandbox, mode: SandboxMode): found is Sandbox {
  return found.kind === "bubblewrap" || (found.kind === "seatbelt" && mode === "strict");
}

/** Throws `SandboxError` rather than let a strict run go outside. */
async function choose(job: Job, workplace: Workplace, restricted: boolean): Promise<Choice> {
  const asked = workplace.sandbox().mode;
  // No workflow can loosen a restriction.
  const mode = restricted ? stricter(asked, job.services.config().sandbox.mode) : asked;
  if (mode === "off") return { confinement: "off" };
  const found = await findSandbox();
  if (found.kind === "none" && mode === "strict") {
    throw new SandboxError(`sandbox.mode is strict, but ${found.fault}\n${found.fix}`);
  }
  if (!serves(found, mode)) return { confinement: "unavailable" };
  return { confinement: restricted ? "strict" : mode, sandbox: found };
}

/** Puts on record what confines an agent, and gives its sandbox if that is one. */
export async function agentSandbox(
  job: Job,
  workplace: Workplace,
  start: Start & { restricted: boolean },
): Promise<Place | undefined> {
  const { confinement, sandbox } = await choose(job, workplace, start.restricted);
  job.save({ sandbox: confinement });
  return sandbox && await enter(job, workplace, sandbox, confinement === "strict", start);
}

/** The sandbox that the run's checks need, if any. Only a strict one covers checks. */
export async function sandboxOfChecks(job: Job, workplace: Workplace) {
  const { run, services: { store } } = job;
  const restricted = run.permission_mode === "restricted" ||
    (run.task_id !== null && !!store.tasks.get(run.task_id)?.restricted);
  if (workplace.container || (!restricted && workplace.sandbox().mode !== "strict")) return;
  const { confinement, sandbox } = await choose(job, workplace, restricted);
  return confinement === "strict" ? sandbox : undefined;
}

/** It lasts as long as `stack`. */
export async function checkSandbox(
  job: Job,
  workplace: Workplace,
  { cwd, env }: Pick<Start, "cwd" | "env">,
  stack: AsyncDisposableStack,
): Promise<Place | undefined> {
  const sandbox = await sandboxOfChecks(job, workplace);
  if (!sandbox) return undefined;
  if (!job.run.agent) job.save({ sandbox: "strict" });
  const folder = await runFolder(job, stack);
  const start = { workspaces: [workplace.workspace], cwd, env, agentNames: [], folder };
  return await enter(job, workplace, sandbox, true, start);
}

/** An empty folder that lasts as long as `stack`. A daemon clears those of the last at its start. */
export async function runFolder({ services }: Job, stack: AsyncDisposableStack): Promise<string> {
  const folder = join(paths(services.dirs).running, crypto.randomUUID());
  await Deno.mkdir(folder, { recursive: true, mode: 0o700 });
  stack.defer(() => removeTree(folder).catch(() => {}));
  return folder;
}

async function enter(
  { services, run }: Job,
  workplace: Workplace,
  sandbox: Sandbox,
  isStrict: boolean,
  { workspaces, cwd, env, agentNames, folder }: Start,
): Promise<Place> {
  const { transcripts, triggerProposals } = paths(services.dirs);
  const { task_id } = workplace.workspace;
  const ofTask = (parent: string) => task_id === null ? [] : [join(parent, String(task_id))];
  const settings = { ...workplace.sandbox(), mode: isStrict ? "strict" : "auto" } as const;
  const layout = await sandboxLayout(services, settings, {
    ...{ workspaces, env, agentNames },
    // The folder of a chat with several worktrees is its own too.
    writable: [
      ...cwd === workplace.workspace.path ? [] : [cwd],
      ...run.agent ? ofTask(triggerProposals) : [],
    ],
    readable: [folder, dirname(run.transcript_path!), ...ofTask(transcripts)],
    protected: globalSettings(env),
  });
  return await sandboxPlace(sandbox, layout, folder);
}

// The groups of the report that ask other programs, whether or not the settings turn them on.
import { serves } from "../../runs/sandbox.ts";
import { findSandbox } from "../../process/sandbox/sandbox.ts";
import { Memo } from "../../agents/probe/memo.ts";
import { pathVariable } from "../../config/environment.ts";
import type { Config } from "../../config/settings.ts";
import type { Info } from "../../contract/daemon.ts";
import type { Report } from "../../contract/maintenance/doctor.ts";
import { ghVersion } from "../../github/credential.ts";
import { GitHubError } from "../../github/errors.ts";
import type { GitHub } from "../../github/github.ts";
import { Runtime } from "../../process/container/runtime.ts";
import { userEnvironment } from "../../process/self.ts";
import { Kubectl, KUBERNETES } from "../../process/cluster/kubectl.ts";

/** By runtime. Clients poll the daemon's info, and each poll must not start a process. */
const runtimeFaults = new Map<string, Memo<string | undefined>>();

/** Asks afresh, and what it finds is what the gate then goes by. */
export async function examineGitHub(
  { enabled }: Config["github"],
  github: GitHub,
): Promise<Report["github"]> {
  const { gh, tokenVariable, via } = await github.credentials(true);
  const env = userEnvironment();
  const reason = !enabled ? "disabled" : via ? undefined : "no_credential";
  const trouble = reason && new GitHubError(reason);
  return {
    enabled,
    gh_found: gh !== undefined,
    search_path: gh ? undefined : env[pathVariable(env)] ?? "",
    gh_path: gh?.path,
    gh_version: gh && await ghVersion(env, gh.path),
    gh_authenticated: gh?.authenticated ?? false,
    token_var: tokenVariable,
    via,
    reason,
    usable: !trouble,
    message: trouble && `${trouble.message}. ${trouble.hint}`,
  };
}

export async function probeContainer(
  { container: { image, runtime }, kubernetes }: Config,
  refresh = false,
): Promise<Info["container"]> {
  const memo = runtimeFaults.get(runtime) ?? new Memo({ valueMs: 60_000, errorMs: 0 });
  runtimeFaults.set(runtime, memo);
  const fault = () =>
    runtime === KUBERNETES
      ? new Kubectl(kubernetes).probe().then(() => undefined)
      : new Runtime(runtime).fault();
  const reading = await memo.read(fault, refresh);
  const error = "value" in reading ? reading.value : reading.error;
  return { enabled: image !== "", image, runtime, available: error === undefined, error };
}

export async function examineContainer(
  settings: Config,
): Promise<Report["container"]> {
  const { image, error, ...found } = await probeContainer(settings, true);
  const supported = Deno.build.os !== "windows";
  const fault = supported ? error && `${found.runtime}: ${error}` : "Windows cannot run containers";
  const effect = found.enabled ? "new tasks are refused" : "needed only once an image is set";
  return {
    ...found,
    image: image || undefined,
    supported,
    message: fault && `${fault} (${effect})`,
  };
}

const ONLY_STRICT = {
  fault: "macOS has only the strict sandbox",
  fix: "Run: vincent config set sandbox.mode strict",
};

export async function examineSandbox({ mode }: Config["sandbox"]): Promise<Report["sandbox"]> {
  const found = await findSandbox({ refresh: true });
  const program = found.kind === "none" ? undefined : found.program;
  const { fault, fix } = found.kind === "none" ? found : ONLY_STRICT;
  if (mode === "off" || serves(found, mode)) return { mode, applies: true, program };
  return { mode, applies: false, program, fault, fix };
}

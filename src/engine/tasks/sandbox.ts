import { VincentError } from "../../base/errors.ts";
import type { Caller } from "../../runs/credential.ts";
import type { Workflow } from "../../workflow/model.ts";
import { excessOver, overlaySandbox, type SandboxSettings } from "../../workflow/sandbox.ts";
import type { WorkspaceServices } from "../../workspaces/workspace.ts";

type Settings = Pick<WorkspaceServices, "config">;

/** `workflows` are those that govern a task, weakest first. */
export function sandboxSettings(
  { config }: Settings,
  workflows: readonly Workflow[],
): SandboxSettings {
  return workflows.reduce(
    (under, { defaults }) => overlaySandbox(under, defaults.sandbox),
    config().sandbox,
  );
}

/** Work that an agent asks for must not be its way out of the sandbox. */
export function assertSandboxedLike(
  settings: Settings,
  caller: Caller | undefined,
  workflows: readonly Workflow[],
): void {
  const excess = caller && excessOver(caller.sandbox, sandboxSettings(settings, workflows));
  if (!excess) return;
  throw new VincentError("person_required", `an agent cannot start this work: it would ${excess}`, {
    hint: "Choose a workflow whose sandbox allows no more than yours, or leave it to the user.",
  });
}

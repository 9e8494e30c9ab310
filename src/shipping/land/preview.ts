import { VincentError } from "../../base/errors.ts";
import type { Query } from "../../contract/operations.ts";
import type { LandCheck, LandPreview } from "../../contract/tasks/landing.ts";
import { type ProjectCommands, projectCommands } from "../../engine/checks/project.ts";
import type { Engine } from "../../engine/engine.ts";
import { requireTask } from "../../engine/lookup.ts";
import { assertCanBeBase } from "./onto.ts";

/** What a person should know before landing a task. It changes nothing. */
export async function previewLanding(
  engine: Engine,
  id: number,
  { onto }: Query<"task_land_preview">,
): Promise<LandPreview> {
  const task = requireTask(engine.store, id);
  const base = onto?.trim() ?? task.workspace.base_branch;
  const check = await checkAmong(async () => {
    if (base !== task.workspace.base_branch) await assertCanBeBase(engine, task, base);
    return await projectCommands(engine, task, "landing", base);
  });
  return { check, open_comments: engine.store.comments.open(id).length };
}

export async function checkAmong(read: () => Promise<ProjectCommands>): Promise<LandCheck> {
  try {
    const { check } = await read();
    if ("whyNone" in check) return { kind: "none", why: check.whyNone };
    return { kind: "command", command: check.script, origin: check.origin, guessed: check.guessed };
  } catch (error) {
    if (!(error instanceof VincentError)) throw error;
    return { kind: "fault", why: error.message };
  }
}

import { VincentError } from "../../base/errors.ts";
import type { Query } from "../../contract/operations.ts";
import type { LandPreview } from "../../contract/tasks/landing.ts";
import { projectCommands } from "../../engine/checks/project.ts";
import type { Engine } from "../../engine/engine.ts";
import { requireTask } from "../../engine/lookup.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { assertCanBeBase } from "./onto.ts";

/** What a person should know before landing a task. It changes nothing. */
export async function previewLanding(
  engine: Engine,
  id: number,
  { onto }: Query<"task_land_preview">,
): Promise<LandPreview> {
  const task = requireTask(engine.store, id);
  const check = await checkOf(engine, task, onto?.trim()).catch((error) => {
    if (!(error instanceof VincentError)) throw error;
    return { kind: "fault", why: error.message } as const;
  });
  return { check, open_comments: engine.store.comments.open(id).length };
}

async function checkOf(
  engine: Engine,
  task: TaskRecord,
  onto: string | undefined,
): Promise<LandPreview["check"]> {
  if (onto !== undefined && onto !== task.workspace.base_branch) {
    await assertCanBeBase(engine, task, onto);
  }
  const { check } = await projectCommands(engine, task, "landing", onto);
  if ("whyNone" in check) return { kind: "none", why: check.whyNone };
  return { kind: "command", command: check.script, origin: check.origin, guessed: check.guessed };
}

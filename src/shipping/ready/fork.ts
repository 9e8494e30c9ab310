import { join } from "node:path";
import { PROJECT_FILE } from "../../config/project-file.ts";
import { statOf } from "../../disk/lookup.ts";
import { INCLUDE_FILE } from "../../engine/projects/included.ts";
import { record } from "../../engine/run/record.ts";
import type { Site } from "../../engine/run/site.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { portFor } from "./ports.ts";

// A setup such as `npm ci` runs the branch's own scripts. On a fork's pull request those are a
// stranger's, and would run beside the copied secrets in a task that was only meant to read.

const WHY = "The branch is a fork's, so it gets no submodules, included files, setup or teardown.";

export function isFromFork({ tasks }: Store, task: TaskRecord): boolean {
  return tasks.get(tasks.rootOf(task))?.pull_head?.fork === true;
}

/** Gives the worktree only its ports, and says so once if the project asks for more. */
export function leaveBare(site: Site): void {
  const { services: { store }, project, worktree, journal } = site;
  portFor(store, worktree.path);
  const id = "__setup";
  const asks = [PROJECT_FILE, INCLUDE_FILE, ".gitmodules"]
    .some((name) => statOf(join(project.path, name)));
  if (!asks || journal.runs.some((run) => run.step_id === id)) return;
  record({ id, type: "command", run: "" }, site, { state: "skipped", result_summary: WHY });
}

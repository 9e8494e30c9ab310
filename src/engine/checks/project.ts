import { readProjectFile } from "../../config/project-file.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { requireProject } from "../lookup.ts";
import type { Resources } from "../services.ts";

export function projectFileOf({ store }: Resources, task: TaskRecord) {
  return Promise.resolve(readProjectFile(requireProject(store, task.project_id).path));
}

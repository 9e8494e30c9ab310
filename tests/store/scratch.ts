import { scratchDir } from "../kit/files.ts";

/** A directory for one database, removed on disposal. */
export function scratch() {
  const dir = scratchDir();
  return { ...dir, directory: dir.path, path: `${dir.path}/vincent.db` };
}

export const TIMES = { created_at: 1, updated_at: 1 };

export function addTask(store, values = {}) {
  const project = store.projects.list()[0] ??
    store.projects.insert({ name: "p", path: "/p", default_branch: "main", ...TIMES });
  return store.tasks.insert({
    project_id: project.id,
    state: "queued",
    priority: 0,
    title: "t",
    description: "",
    fields: {},
    workflow: "w",
    workflow_origin: { scope: "builtin" },
    outline: [],
    restricted: false,
    ...TIMES,
    ...values,
  });
}

import { requireProject } from "../../engine/lookup.ts";
import { createProject, projectJson, updateProject } from "../../engine/projects/settings.ts";
import { removeProject } from "../../maintenance/remove-project.ts";
import type { Daemon } from "../daemon.ts";
import type { Handlers } from "../http/handlers.ts";

export function projectHandlers({ engine, chats }: Daemon) {
  const { store } = engine;
  return {
    project_list: () => store.projects.list().map((project) => projectJson(engine, project)),
    async project_create({ body }) {
      const { project, reason } = await createProject(engine, body);
      return { ...projectJson(engine, project), default_branch_reason: reason };
    },
    project_get: ({ params }) => projectJson(engine, requireProject(store, params.id)),
    project_patch: async ({ params, body }) =>
      projectJson(engine, await updateProject(engine, params.id, body)),
    project_delete: ({ params, query }) => removeProject(chats, params.id, query.force ?? false),
  } satisfies Partial<Handlers>;
}

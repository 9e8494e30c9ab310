import type { Engine } from "../../../engine/engine.ts";
import { taskJson } from "../../../engine/tasks/views.ts";
import { previewLanding } from "../../../shipping/land/preview.ts";
import {
  addComment,
  deleteComment,
  editComment,
  listComments,
  restoreComment,
} from "../../../shipping/review/comments.ts";
import { revise } from "../../../shipping/review/revise.ts";
import type { Daemon } from "../../daemon.ts";
import type { Handlers } from "../../http/handlers.ts";

export function reviewHandlers(engine: Engine) {
  return {
    task_comment_list: ({ params }) => listComments(engine.store, params.id),
    task_comment_create: ({ params, body }) => addComment(engine, params.id, body),
    task_comment_edit: ({ params, body }) =>
      editComment(engine.store, params.id, params.n, body.body),
    task_comment_restore: ({ params }) => restoreComment(engine.store, params.id, params.n),
    task_land_preview: ({ params, query }) => previewLanding(engine, params.id, query),
    task_comment_delete: ({ params }) => deleteComment(engine.store, params.id, params.n),
    async task_revise({ params, body }) {
      const { task, warnings } = await revise(engine, params.id, body);
      return taskJson(task, warnings);
    },
  } satisfies Partial<Handlers>;
}

export function landingHandlers({ landings }: Daemon) {
  return {
    async task_land({ params, body }) {
      const { task, warnings } = await landings.request(params.id, body);
      return taskJson(task, warnings);
    },
    task_land_cancel: ({ params }) => taskJson(landings.cancel(params.id)),
  } satisfies Partial<Handlers>;
}

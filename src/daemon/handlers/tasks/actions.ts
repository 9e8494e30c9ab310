import { archive } from "../../../engine/actions/archive.ts";
import { attach, detach, isAttached } from "../../../engine/actions/attach.ts";
import { entranceTo } from "../../../engine/actions/exec.ts";
import { followUp, repair } from "../../../engine/actions/extra-work.ts";
import { answer, cancel, pause, resume } from "../../../engine/actions/flow.ts";
import { retry } from "../../../engine/actions/retry.ts";
import { rewind } from "../../../engine/actions/rewind.ts";
import { approve, reject, skip } from "../../../engine/actions/verdict.ts";
import type { Engine } from "../../../engine/engine.ts";
import { taskJson } from "../../../engine/tasks/views.ts";
import { callerOf } from "../../authority/principal.ts";
import type { Handlers } from "../../http/handlers.ts";
import { pick } from "../../../engine/actions/pick.ts";
import { sync } from "../../../engine/actions/sync.ts";

export function actionHandlers(engine: Engine) {
  return {
    task_cancel: ({ params }) => taskJson(cancel(engine, params.id)),
    task_pause: ({ params }) => taskJson(pause(engine, params.id)),
    task_resume: async ({ params: { id } }) =>
      taskJson(await (isAttached(engine.store, id) ? detach(engine, id) : resume(engine, id))),
    task_attach: ({ params }) => attach(engine, params.id),
    task_exec: ({ params, body }) => entranceTo(engine, params.id, body),
    task_approve: ({ params, body }) => taskJson(approve(engine, params.id, body.decision)),
    task_reject: ({ params, body }) => taskJson(reject(engine, params.id, body.decision)),
    task_skip: async ({ params, body }) => taskJson(await skip(engine, params.id, body.decision)),
    task_answer: ({ params, body }) => taskJson(answer(engine, params.id, body)),
    async task_retry({ params, body, principal }) {
      const caller = callerOf(principal);
      const { task, descendants } = await retry(engine, params.id, body, { caller });
      return { ...taskJson(task), retried_descendants: descendants };
    },
    async task_repair({ params, body, principal }) {
      const caller = callerOf(principal);
      const { task, warnings } = await repair(engine, params.id, body, { caller });
      return taskJson(task, warnings);
    },
    async task_follow_up({ params, body, principal }) {
      const caller = callerOf(principal);
      const { task, warnings } = await followUp(engine, params.id, body, { caller });
      return taskJson(task, warnings);
    },
    async task_rewind({ params, body }) {
      const { task, commands } = await rewind(engine, params.id, body);
      return { ...taskJson(task), commands_run: commands };
    },
    async task_sync({ params, body, principal }) {
      const { task, isUpToDate, warnings } = await sync(
        engine,
        params.id,
        body,
        callerOf(principal),
      );
      return { ...taskJson(task, warnings), up_to_date: isUpToDate };
    },
    async task_pick({ params }) {
      const { task, warnings } = await pick(engine, params.id);
      return taskJson(task, warnings);
    },
    async task_archive({ params, query, body }) {
      const force = query.force || body.force || false;
      const { task, branch, warnings } = await archive(engine, params.id, {
        force,
        deleteBranch: body.delete_branch,
      });
      return { ...taskJson(task, warnings), branch };
    },
  } satisfies Partial<Handlers>;
}

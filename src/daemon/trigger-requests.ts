import { cancel } from "../engine/actions/flow.ts";
import { followUp } from "../engine/actions/extra-work.ts";
import { retry } from "../engine/actions/retry.ts";
import type { Engine } from "../engine/engine.ts";
import { createTask } from "../engine/tasks/create.ts";
import type { Send } from "../triggers/run/request.ts";
import { checkBody } from "./http/input.ts";

/** Gives triggers the operations behind the task routes, each behind its route's schema. */
export function triggerRequests(engine: Engine): Send {
  return async ({ type, task_id: id = 0, body, idempotencyKey }, alongside) => {
    switch (type) {
      case "create_task":
        await createTask(engine, checkBody("task_create", body), {
          key: idempotencyKey,
          alongside,
        });
        return;
      case "follow_up":
        await followUp(engine, id, checkBody("task_follow_up", body), { alongside });
        return;
      case "retry":
        await retry(engine, id, checkBody("task_retry", body), { alongside });
        return;
      case "cancel":
        engine.store.transaction(() => alongside(cancel(engine, id).id));
    }
  };
}

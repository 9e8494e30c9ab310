import { AnswerView } from "../views/answer/view.ts";
import { stepOf, type TaskAction } from "./action.ts";

/** It shares the key of `approve`, as no task waits for both. */
export const answer: TaskAction = {
  name: "answer",
  label: "Answer the agent",
  key: "approve",
  hint: "answer",
  decides: true,
  prepare: (ui) => async ({ id, title }) => {
    await ui.open(
      new AnswerView(ui, {
        name: `task ${id}`,
        title,
        async read(signal) {
          const asking = await ui.client.call("task_get", { id, signal });
          return { ...asking, step: stepOf(asking) };
        },
        hears: (event) => event.task_id === id,
        send: (body) => ui.client.call("task_answer", { id, body }),
      }),
    );
    return undefined;
  },
};

import { isMerged } from "../../display/task/landing.ts";
import { warningLines } from "../core/commands.ts";
import { named, type TaskAction } from "./action.ts";

export const landItself: TaskAction = {
  name: "land by itself",
  label: "Let it land by itself, once its check has passed",
  bulk: true,
  applies: (task) =>
    !task.land && !task.landing && !task.parent_task_id && !isMerged(task) &&
    task.state !== "aborted" && task.state !== "archived",
  async prepare(ui, tasks) {
    const consequence = "It lands with no review, at once if it is done and its check has passed.";
    await ui.ask.confirm(`Let ${named(tasks)} land without you?`, consequence);
    return async ({ id }) => {
      const { warnings } = await ui.client.call("task_patch", { id, body: { land: true } });
      ui.print(warningLines(warnings));
      return `Task ${id} lands once its check has passed`;
    };
  },
};

export const waitForReview: TaskAction = {
  name: "stop landing by itself",
  label: "Do not let it land by itself",
  bulk: true,
  applies: (task) => !!task.land && !task.landing && task.state !== "archived",
  prepare: (ui) => async ({ id }) => {
    await ui.client.call("task_patch", { id, body: { land: false } });
    return `Task ${id} waits for your review`;
  },
};

import { editTask } from "../views/new-task/edit.ts";
import type { TaskAction } from "./action.ts";

export const edit: TaskAction = {
  name: "edit",
  label: "Edit the task",
  key: "editor",
  hint: "edit",
  prepare: (ui) => async (task) => {
    await editTask(ui, task);
    return undefined;
  },
};

// How a task stands to the tasks before it.
import { notFound } from "../../base/errors.ts";
import type { Task } from "../../contract/tasks/tasks.ts";
import { needsYou } from "../../display/task/attention.ts";
import { tasksNamed, waitLine, waitWords } from "../../display/task/waits.ts";
import { waitsOnPerson } from "../../task/dependencies.ts";
import { isAtRest } from "../../task/states.ts";
import { warningLines } from "../core/commands.ts";
import type { Ui } from "../core/view.ts";
import { stateWord } from "../views/standing.ts";
import type { TaskAction } from "./action.ts";

/** The newest tasks are the ones on offer. */
const LISTED = 300;

/** Asks which tasks of the project one comes after. `id` is its own, if it exists already. */
export async function askAfter(ui: Ui, project_id: number, ticked: number[], id?: number) {
  const { client } = ui;
  const listed = await client.call("task_list", { query: { project_id, limit: LISTED } });
  const choices = listed.filter((task) => task.id !== id)
    .map((task) => ({ value: task.id, label: `#${task.id} ${task.title}`, note: stateWord(task) }));
  const unlisted = ticked.filter((each) => !listed.some((task) => task.id === each))
    .map((value) => ({ value, label: `#${value}`, note: "archived, or older than these" }));
  if (choices.length + unlisted.length === 0) throw notFound("the project has no other task");
  const question = { label: "After", choices: [...unlisted, ...choices] };
  return (await ui.ask.pickMany(question, ticked)).sort((a, b) => a - b);
}

export const changeAfter: TaskAction = {
  name: "after",
  label: "Change which tasks it comes after",
  applies: (task) =>
    task.available_actions.includes("edit") ||
    (isAtRest(task.state) && task.state !== "archived" && !task.parent_task_id && !task.landing),
  async prepare(ui, [{ id, project_id, after: before }]) {
    const after = await askAfter(ui, project_id, before, id);
    return async () => {
      const task = await ui.client.call("task_patch", { id, body: { after } });
      ui.print(warningLines(task.warnings));
      if (task.after.length === 0) return `Task ${id} comes after no task`;
      const canSync = task.available_actions.includes("sync");
      return [
        `Task ${id} comes after ${tasksNamed(task.after)}`,
        canSync && "; a sync brings that work in",
      ];
    };
  },
};

export const openAwaited: TaskAction = {
  name: "awaited",
  label: "Open the task that it waits for",
  key: "awaited",
  hint: "waits for",
  isHinted: (task) => task.state === "queued" || !needsYou(task),
  applies: (task) => !!task.waits_for && waitLine(task) !== "",
  prepare: (ui) => async (task) => {
    await ui.openTask(await chooseAwaited(ui, task));
    return undefined;
  },
};

function chooseAwaited(ui: Ui, { waits_for }: Task): Promise<number> | number {
  if (waits_for.length === 1) return waits_for[0]!.task_id;
  return ui.ask.pick({
    label: "Open",
    choices: waits_for.map((wait) => ({ value: wait.task_id, label: waitWords([wait]) })),
    initial: waits_for.find(waitsOnPerson)?.task_id,
  });
}

import type { KeyOperation } from "../../config/schema/bindings.ts";
import type { Task, TaskDetail, TaskRow } from "../../contract/tasks/tasks.ts";
import { plural } from "../../base/text.ts";
import { currentStepName } from "../../display/task/facts.ts";
import type { Text } from "../../display/text.ts";
import type { Ui } from "../core/view.ts";

export type Some<Item> = readonly [Item, ...Item[]];

/** A task as it was drawn when the key was pressed. */
export type ShownTask = TaskRow | TaskDetail;

/** Something that a person does to a task, from the board or from the task's own view. */
export interface TaskAction {
  /** As in `available_actions`. */
  name: string;
  label: string;
  key?: KeyOperation;
  hint?: string;
  /** Whether the footer suggests it for this task. By default it does. */
  isHinted?(task: Task): boolean;
  /** It settles what the task waits on, and sends its `decision`. */
  decides?: boolean;
  /** It can be done to all marked tasks at once. */
  bulk?: boolean;
  /** By default, whether `available_actions` has its name. */
  applies?(task: Task): boolean;
  /** The tasks to do it to, in order, where those are not just the chosen ones as they stand. */
  gather?(ui: Ui, chosen: readonly ShownTask[]): Promise<ShownTask[]> | ShownTask[];
  /** Asks what it must, and gives the function that does it and says what came of it. */
  prepare(ui: Ui, tasks: Some<ShownTask>): Promise<Perform> | Perform;
}

export type Perform = (task: ShownTask) => Promise<Text>;

export function applies(action: TaskAction, task: Task): boolean {
  return action.applies?.(task) ?? task.available_actions.includes(action.name);
}

/** `task 7 "Fix login"`, or `3 tasks`. */
export function named(tasks: Some<Task>): string {
  const [{ id, title }] = tasks;
  return tasks.length > 1 ? plural(tasks.length, "task") : `task ${id} "${title}"`;
}

/** `step "review"`, at which it stands. */
export function stepOf(task: ShownTask): string {
  const name = "step_name" in task ? task.step_name : currentStepName(task);
  return name ? `step "${name}"` : "the step";
}

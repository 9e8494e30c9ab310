import type { TaskDetail } from "../../../../contract/tasks/tasks.ts";
import { currentStepName } from "../../../../display/task/facts.ts";

/** What the dialog of every action is given. */
export interface ActionProps {
  /** As it was when the dialog opened. */
  task: TaskDetail;
  openComments: number;
  onClose(): void;
}

/** `task 7 at “review”`, for the title of a dialog that decides that step. */
export function taskAtStep(task: TaskDetail): string {
  const step =
    task.steps?.findLast(({ step_type, state }) => step_type === "manual" && state === "running")
      ?.step_name ?? currentStepName(task);
  return step ? `task ${task.id} at “${step}”` : `task ${task.id}`;
}

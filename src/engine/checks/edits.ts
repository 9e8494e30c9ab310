// A check decides success, so an edit of one stays in sight for as long as the task does.
import type { RunRecord } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import type { CheckEdit } from "../../task/checked.ts";
import { requireTask } from "../lookup.ts";
import { amend, subjectOf } from "../transition.ts";

type Edit = Omit<CheckEdit, "task_id" | "after_run">;

/** Puts it on the record of the task, and of each one above it, into which its work is merged. */
export function noteCheckEdit(store: Store, { id }: TaskRecord, edit: Edit): void {
  const made = { ...edit, task_id: id, after_run: store.runs.lastId() };
  for (let at: number | null = id; at !== null;) {
    const task = requireTask(store, at);
    amend(store, task, {
      edited_checks: [...task.edited_checks, made],
      ...task.id === id && { checked: withoutVerdictOf(task, edit) },
    });
    store.events.append(
      "task.check_edited",
      { task_id: id, step_id: edit.step_id },
      subjectOf(task),
    );
    at = task.parent_task_id;
  }
}

/** Where a step's own check comes from, for its label. */
export function originOfStepCheck({ id, edited_checks }: TaskRecord, stepId: string): string {
  const isEdited = edited_checks.some(({ task_id, step_id, of }) =>
    of === "step" && task_id === id && step_id === stepId
  );
  return `step ${stepId}${isEdited ? ", edited" : ""}`;
}

/** The old check will not run again, so its failure would stand for as long as the files do. */
function withoutVerdictOf(task: TaskRecord, { of, step_id }: Edit): TaskRecord["checked"] {
  const { checked } = task;
  if (checked?.kind !== "checked") return checked;
  const isReplaced = (label: string) =>
    of === "step"
      ? label.endsWith(`(${originOfStepCheck(task, step_id)})`)
      : !/\(step [^()]+\)$/.test(label);
  const others = Object.entries(checked.verdicts).filter(([label]) => !isReplaced(label));
  return others.length > 0 ? { ...checked, verdicts: Object.fromEntries(others) } : null;
}

/** Whether the check that the run had was an edited one. */
export function hasEditedCheck(edits: CheckEdit[], run: RunRecord): boolean {
  return edits.some(({ task_id, step_id, of, after_run }) =>
    run.id > after_run &&
    (of === "project"
      ? run.checked_by === "project"
      : run.task_id === task_id && run.step_id === step_id)
  );
}

/** One for each check: what it became, and what it first was. */
export function checkEditWarnings({ id, edited_checks }: TaskRecord): string[] {
  const nameOf = ({ of, task_id, step_id }: CheckEdit) =>
    of === "project"
      ? "the project's check"
      : `the check of step "${step_id}"${task_id === id ? "" : ` in task ${task_id}`}`;
  const block = (script: string) => script.trim().replaceAll("\n", "\n     ");
  return [...Map.groupBy(edited_checks, nameOf)].map(([name, edits]) =>
    `${name} was edited in a retry\nnew: ${block(edits.at(-1)!.to)}\nold: ${block(edits[0]!.from)}`
  );
}

/** The reasons that pass with nobody's help. */
const PASSING = ["unfinished", "landing"] as const;

/** Why a task cannot start after another yet or, for `unlanded`, cannot land yet. */
export const WAIT_REASONS = [
  ...PASSING,
  "blocked",
  "paused",
  "awaiting_gate",
  "awaiting_input",
  "aborted",
  "archived",
  "held",
  "unpicked",
  "unlanded",
] as const;

export type WaitReason = typeof WAIT_REASONS[number];

export interface Wait {
  task_id: number;
  reason: WaitReason;
}

export function waitsOnPerson({ reason }: Wait): boolean {
  return !PASSING.some((passing) => passing === reason);
}

interface Dependent {
  id: number;
  after: number[];
  waits_for: Wait[];
}

/** The tasks in the order given, but each after those of them that it depends on. */
export function inDependencyOrder<Task extends Dependent>(tasks: readonly Task[]): Task[] {
  const pending = new Map(tasks.map((task) => [task.id, task]));
  const ordered: Task[] = [];
  const place = (id: number) => {
    const task = pending.get(id);
    if (!task) return;
    pending.delete(id);
    [...task.waits_for.map(({ task_id }) => task_id), ...task.after].forEach(place);
    ordered.push(task);
  };
  for (const { id } of tasks) place(id);
  return ordered;
}

import type { Repo } from "../../git/git.ts";
import type { ProjectRecord } from "../../store/projects.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import type { Step, Workflow } from "../../workflow/model.ts";
import type { ProjectCommands } from "../checks/project.ts";
import type { Services } from "../services.ts";
import type { Workplace } from "../../workspaces/place/workplace.ts";
import type { Journal } from "./journal.ts";
import type { Outcome } from "./outcome.ts";

/** One stay of a task in `running`. */
export interface Admission {
  services: Services;
  /** That of its runs. */
  kind: "step" | "repair" | "revision" | "sync";
  project: ProjectRecord;
  workflow: Workflow;
  worktree: Repo;
  workplace: Workplace;
  journal: Journal;
  /** Read only where there is an agent to hold to them. */
  commands?: ProjectCommands;
  /** Runs a step whose guard has passed. Groups and loops call it for their members. */
  execute(step: Step, site: Site): Promise<Outcome>;
}

/** Where in an admission a step stands. */
export interface Site extends Admission {
  /** As it was when the top-level step was reached. */
  task: TaskRecord;
  /** Aborts with a `Halt`, or with the `Expiry` of the group or loop around the step. */
  signal: AbortSignal;
  /** Of the top-level step in `workflow`. */
  position: number;
  index: number;
  iteration: number;
  /** Runs up to this id no longer stand, because what they built on has run again. */
  staleUpTo: number;
  loop?: { member: number; total: number; item: string | null; items: string | null };
  /** The unmerged paths, for a merge resolver. */
  conflicts?: string[];
  /** What the step's `if` rendered. */
  guard?: string;
}

/** The task's limits as they are now: the retry of an ancestor can change them in mid-step. */
export function limitsOf({ services: { store }, task }: TaskAt) {
  const { restricted, max_task_cost_usd, charged_to } = store.tasks.get(task.id) ?? task;
  return { restricted, max_task_cost_usd, charged_to };
}

/** The little of a site that says what a task may do and spend. */
export interface TaskAt {
  services: Pick<Services, "store" | "config">;
  task: TaskRecord;
}

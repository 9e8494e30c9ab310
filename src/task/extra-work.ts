import type { StepContext } from "../template/context.ts";
import type { Selection } from "../workflow/model.ts";
import type { LandingClaim } from "./landing.ts";
import type { BlockReason } from "./reasons.ts";

/** What a task is asked to do besides its workflow. */
export interface ExtraWork {
  /** How many follow-ups, revisions and landings it has had. A number keeps each one's runs apart. */
  rounds: number;
  /** What is under way, innermost last: a repair, say, of a revision at a gate of a follow-up. */
  open: Work[];
  /** The latest follow-up workflow to have run an agent and ended, for a revision to go by. */
  lastWorkflow?: Pick<Round, "snapshot" | "fields"> & { step_index: number };
}

type Work = FollowUp | Revision | Sync | Repair | LandingClaim | Attachment;

/** Work that is a workflow of its own. */
interface Round {
  round: number;
  snapshot: string;
  cursor: number;
  fields: Record<string, string>;
  selection: Selection;
  returnTo: "done" | "aborted" | "awaiting_gate";
  /** What `.Loop` was to the step whose check it borrows. */
  loop?: StepContext["Loop"];
}

interface FollowUp extends Round {
  kind: "follow_up";
}

export interface Revision extends Round {
  kind: "revision";
  /** The comments that its prompt holds. */
  comments: number[];
  /** A tree of the worktree's files as its agent first found them. */
  before?: string;
  /** The branch's commit at that time. */
  head?: string;
}

/** Brings the base into the task, and checks the result. */
export interface Sync extends Round {
  kind: "sync";
  /** What is still to be merged. */
  commit?: string;
  /** Whether an agent may be given a conflict, or a check that fails. */
  resolve: boolean;
  /** The checkpoint to go back to, while a merge is under way. */
  before?: string;
}

export interface Repair {
  kind: "repair";
  instructions: string;
  selection: Selection;
  /** Runs up to this id belong to earlier repairs. */
  floor: number;
  block_reason: BlockReason;
  block_detail: string;
  /** A message has asked for it, so the blocked step is retried if it succeeds. */
  thenRetry?: boolean;
}

/** A person has the agent's own program open in the worktree. */
export interface Attachment {
  kind: "attachment";
  /** The task was paused for it. */
  wasUnderWay: boolean;
  /** The worktree as they found it, once that is known. */
  found?: { tree: string; checkpoint: string };
}

interface Task {
  extra_work: ExtraWork;
}

type Of<Kind> = Extract<Work, { kind: Kind }>;

export function openWork<Kind extends Work["kind"]>(task: Task, kind: Kind): Of<Kind> | undefined {
  return task.extra_work.open.find((work): work is Of<Kind> => work.kind === kind);
}

/** The round whose workflow the task is working through, if not its own. */
export function openRound(task: Task): FollowUp | Revision | Sync | undefined {
  return openWork(task, "revision") ?? openWork(task, "follow_up") ?? openWork(task, "sync");
}

export function nextRound({ extra_work }: Task): number {
  return extra_work.rounds + 1;
}

// Each of these gives the change to store on the task.

export function beginWork({ extra_work }: Task, work: Work): Task {
  const rounds = "round" in work ? work.round : extra_work.rounds;
  return { extra_work: { ...extra_work, rounds, open: [...extra_work.open, work] } };
}

export function changeWork({ extra_work }: Task, changed: Work): Task {
  const open = extra_work.open.map((work) => work.kind === changed.kind ? changed : work);
  return { extra_work: { ...extra_work, open } };
}

/** Ends the innermost. */
export function endWork({ extra_work }: Task, lastWorkflow = extra_work.lastWorkflow): Task {
  return { extra_work: { ...extra_work, lastWorkflow, open: extra_work.open.slice(0, -1) } };
}

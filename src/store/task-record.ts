import type { Issue, PullLink } from "../contract/github/github.ts";
import type { LandFailure } from "../contract/tasks/landing.ts";
import type { BaseRefresh, WorkflowOrigin } from "../contract/tasks/tasks.ts";
import type { CheckResult } from "../task/checked.ts";
import type { InputRequest } from "../task/input.ts";
import type { LandPhase, LandStrategy } from "../task/landing.ts";
import type { BlockReason, HoldReason } from "../task/reasons.ts";
import type { TaskState } from "../task/states.ts";
import type { StepContext } from "../template/step.ts";
import type { Selection, Step } from "../workflow/model.ts";

export interface TaskRecord {
  id: number;
  project_id: number;
  state: TaskState;
  priority: number;
  title: string;
  description: string;
  fields: Record<string, string>;
  workflow: string;
  workflow_origin: WorkflowOrigin;
  /** The snapshot's top-level steps, so that a list need not parse it. */
  outline: { name: string; type: Step["type"] }[];
  current_step: number;
  /** Failed runs up to this id came before a person's last retry, and spend no budget. */
  retry_floor: number;
  /** The step that a person has edited and that has not run since. */
  edited_step: string | null;

  base_branch: string;
  base_sha: string | null;
  base_refresh: BaseRefresh | null;
  branch_name: string;
  worktree_path: string | null;
  /** The worktree is to be built, and whatever is at its path is our own unfinished work. */
  worktree_claimed: boolean;
  /** Set while it may have a container. Only one with a `recipe`, what it was made from, is reused. */
  container: { runtime: string; recipe?: string } | null;

  /** As it was when the task was created. */
  github_issue: Issue | null;
  github_pull: PullLink | null;
  /** The pull request whose head the task's branch is. Unlike the link, it never changes. */
  pull_head: { number: number; fork: boolean } | null;

  agent_override: string | null;
  model_override: string | null;
  effort_override: string | null;
  restricted: boolean;
  max_task_cost_usd: number | null;

  pause_requested: boolean;
  block_reason: BlockReason | null;
  block_detail: string | null;
  queued_reason: HoldReason | null;
  admit_not_before: number | null;
  pending_input: InputRequest | null;
  /** Counts up whenever it may have come to wait on something new. */
  decision: number;
  /** The command that it was given in place of the project's check; false for none at all. */
  own_check: string | false | null;
  checked: CheckResult | null;

  /** The chat that has the worktree to itself, and locks the task. */
  open_chat_id: number | null;
  /** The chat whose worktree and branch it adopted. */
  source_chat_id: number | null;

  /** The task whose step created this one over MCP. */
  created_by_task_id: number | null;

  parent_task_id: number | null;
  /** Which of the parent's fan-outs this is a lane of. */
  parent_step: string | null;
  lane_id: string | null;
  lane_order: number | null;
  lane_progress: LaneProgress | null;

  follow_up_rounds: number;
  follow_up: FollowUp | null;
  /** The latest follow-up workflow to have run an agent and ended, for a revision to go by. */
  ended_round: Pick<FollowUp, "snapshot" | "fields"> & { step_index: number } | null;
  repair: Repair | null;

  landing: LandingClaim | null;
  /** The latest landing that succeeded. */
  landed: Landed | null;
  /** Why the latest landing failed, until the next is asked for or the task runs again. */
  land_failure: LandFailure | null;

  created_at: number;
  updated_at: number;
  started_at: number | null;
  finished_at: number | null;
  archived_at: number | null;
}

/** What neither git nor the journal can say about the fan-out at the cursor. */
export interface LaneProgress {
  /** Lanes that a person has given up. */
  dropped?: string[];
  /** The commit whose conflicted merge is left open for a person. */
  conflict?: string;
  resolving?: Resolving;
  /** Under `schedule: eager`, how many children had settled when the parent last looked. */
  settledSeen?: number;
}

/** The conflict that a resolver was last given. */
export interface Resolving {
  branch: string;
  /** The task's last commit before the merge. */
  onto: string;
  message: string;
  paths: string[];
  /** The id of the last run before its first attempt. */
  since: number;
}

/** The round in progress. */
interface FollowUp {
  snapshot: string;
  cursor: number;
  fields: Record<string, string>;
  selection: Selection;
  returnTo: "done" | "aborted" | "awaiting_gate";
  /** Its number, where a revision at one of its gates has since taken a later one. */
  round?: number;
  revision?: Revision;
}

/** What makes a round a revision. */
export interface Revision {
  /** The comments that its prompt holds. */
  comments: number[];
  /** The round at whose gate it was asked for. */
  outer: FollowUp | null;
  /** What `.Loop` was to the step whose check it borrows. */
  loop?: StepContext["Loop"];
  /** A tree of the worktree's files as its agent first found them. */
  before?: string;
  /** The branch's commit at that time. */
  head?: string;
}

export interface Repair {
  instructions: string;
  selection: Selection;
  /** Runs up to this id belong to earlier repairs. */
  floor: number;
  block_reason: BlockReason;
  block_detail: string;
}

/** A landing that was asked for and has no outcome yet. */
export interface LandingClaim {
  strategy: LandStrategy;
  message?: string;
  check: boolean;
  archive: boolean;
  resolve: boolean;
  /** The tree of the diff that the person saw. */
  tree?: string;
  /** Suspect files that are to land all the same, and files that are not to land. */
  include?: string[];
  exclude?: string[];
  phase: LandPhase;
  /** Its place in the queue: lower goes first. */
  ticket: number;
  requested_at: number;
  canceled?: true;
  /** Owed to the scratch worktree from when its setup begins. */
  teardown?: { script: string; timeout?: number };
  /** Stored before the base or a checkout is touched, so that a crash leaves nothing to guess. */
  move?: LandingMove;
}

export interface LandingMove {
  /** The base before and after. */
  from: string;
  to: string;
  /** What the work was put on top of: `from`, or its upstream if that was ahead. */
  onto: string;
  /** The commit of the task's branch that `to` brings in. */
  tip: string;
  /** The newest commit of the base that `tip` had taken in. Missing from older landings. */
  start?: string;
}

export interface Landed {
  /** Oldest first: a task that is followed up can land again. */
  moves: LandingMove[];
  at: number;
  /** It is to be archived, which has not been tried yet. */
  archive: boolean;
}

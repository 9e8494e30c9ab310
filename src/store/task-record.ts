import type { Issue, PullLink } from "../contract/github/github.ts";
import type { LandFailure } from "../contract/tasks/landing.ts";
import type { WorkflowOrigin } from "../contract/tasks/tasks.ts";
import type { CheckEdit, CheckResult } from "../task/checked.ts";
import type { ExtraWork } from "../task/extra-work.ts";
import type { InputRequest } from "../task/input.ts";
import type { LandingMove } from "../task/landing.ts";
import type { BlockReason, HoldReason } from "../task/reasons.ts";
import type { TaskState } from "../task/states.ts";
import type { Step } from "../workflow/model.ts";
import type { Workspace } from "./workspaces.ts";
import type { Wait } from "../task/dependencies.ts";
import type { Measured } from "../task/standing.ts";
import type { Tries } from "../task/tries.ts";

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
  /** The sessions of runs up to this id are not continued, as a fresh one has been asked for. */
  session_floor: number;
  /** The step whose work a person has done since this checkpoint, so that only its check is left. */
  attended: { step: string; checkpoint?: string } | null;

  workspace: Workspace;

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
  /** The tasks whose agents set this one going. What it spends counts toward their caps too. */
  charged_to: number[];

  pause_requested: boolean;
  block_reason: BlockReason | null;
  block_detail: string | null;
  queued_reason: HoldReason | null;
  queued_detail: string | null;
  admit_not_before: number | null;
  pending_input: InputRequest | null;
  /** Counts up whenever it may have come to wait on something new. */
  decision: number;
  /** The command that it was given in place of the project's check; false for none at all. */
  own_check: string | false | null;
  /** Its snapshot has these too. They are kept for a change of workflow. */
  container_override: { runtime?: string; image?: string } | null;
  checked: CheckResult | null;
  /** Its own and its lanes', oldest first. */
  edited_checks: CheckEdit[];

  /** As last measured, with the trees that it lies between. Null once it has changed state since. */
  changes: Measured & { from: string; to: string; key: string; on_base_since?: number } | null;

  /** The ids of the tasks that it runs and lands after. */
  predecessors: number[];
  /** By the id of each task whose unlanded work it has: how often that task had landed by then. */
  builds_on: Record<number, number>;
  /** What keeps it from starting or, once it has started, from landing. */
  waits_for: Wait[];
  /** It lands by itself, once, when it is done and its check has passed. */
  auto_land: boolean;
  tries: Tries | null;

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

  extra_work: ExtraWork;
  /** Where it stood before its latest rewind. */
  before_rewind: Standpoint | null;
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

/** All that a rewind changes. */
export interface Standpoint {
  checkpoint: string;
  state: TaskState;
  snapshot: string;
  values: Pick<
    TaskRecord,
    "current_step" | "retry_floor" | "extra_work" | "lane_progress" | "checked"
  >;
  /** Of the runs and of the lanes that there were, the newest, and those already taken back. */
  runs: { last: number; taken: number[] };
  lanes: { last: number; taken: number[] };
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

export interface Landed {
  /** Oldest first: a task that is followed up can land again. */
  moves: LandingMove[];
  at: number;
  /** The branch that the last of them moved. Missing from older landings. */
  base?: string;
  /** It is to be archived, which has not been tried yet. */
  archive: boolean;
}

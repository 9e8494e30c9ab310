import { CONFINEMENTS } from "../../task/confinement.ts";
import * as z from "zod";
import { CHECK_OWNERS, CHECKED } from "../../task/checked.ts";
import { BLOCK_REASONS, HOLD_REASONS } from "../../task/reasons.ts";
import { RUN_KINDS, RUN_STATES, TASK_STATES } from "../../task/states.ts";
import { Issue, PullLink } from "../github/github.ts";
import { Message, SayEffect } from "../messages.ts";
import { Count, Time } from "../values.ts";
import { SelectionSource } from "../workflows.ts";
import { LandFailure, Landing } from "./landing.ts";
import { WAIT_REASONS } from "../../task/dependencies.ts";

const maybe = z.string().nullable();
const optional = z.string().optional();

export const WorkflowOrigin = z.object({
  scope: z.enum(["builtin", "global", "project", "derived"]),
  file: optional,
  digest: optional,
  parent_task_id: Count.optional(),
});
export type WorkflowOrigin = z.infer<typeof WorkflowOrigin>;

export const BaseRefresh = z.object({
  fetch: z.object({
    result: z.enum(["fetched", "no_upstream", "disabled", "error"]),
    remote: optional,
    ref: optional,
    error: optional,
  }),
  fast_forward: z.object({
    result: z.enum(["advanced", "up_to_date", "not_attempted", "skipped"]),
    reason: z.enum(["local_ahead", "diverged", "checkout_dirty", "checkout_busy", "error"])
      .optional(),
    worktree: optional,
    error: optional,
  }),
});
export type BaseRefresh = z.infer<typeof BaseRefresh>;

export const BranchOutcome = z.object({
  name: z.string(),
  result: z.enum(["deleted", "has_commits", "not_ours", "unknown", "error"]),
  merged_into: optional.describe("It was deleted with commits, as this base has all its work"),
  reason: optional.describe("Why one with commits does not count as merged"),
  error: optional,
  remote: z.object({
    remote: optional,
    ref: optional,
    result: z.enum(["deleted", "no_upstream", "error"]),
    error: optional,
  }).optional(),
}).meta({ id: "BranchOutcome" });
export type BranchOutcome = z.infer<typeof BranchOutcome>;

export const ArchiveBody = z.strictObject({
  force: z.boolean().optional(),
  delete_branch: z.boolean().optional()
    .describe("Delete the branch too if its work is all on its base branch"),
});

export const PendingInput = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("question"),
    questions: z.array(z.object({
      text: z.string(),
      header: optional,
      options: z.array(z.string()).optional(),
      descriptions: z.array(z.string()).optional().describe("One for each option; it may be empty"),
      multi_select: z.boolean().optional(),
    })),
    raw: z.unknown().optional(),
  }),
  z.object({
    kind: z.literal("permission"),
    permission: z.object({ tool: z.string(), summary: z.string() }),
    verdict_only: z.boolean().optional(),
    raw: z.unknown().optional(),
  }),
]);

export const EditableStep = z.object({
  id: z.string(),
  type: z.enum(["agent", "command"]),
  text: z.string().describe("Its prompt or command, as a template"),
  check: optional,
  check_of: z.enum(CHECK_OWNERS).optional(),
  failure_reason: maybe.describe("Set if its failure is what blocks the task"),
}).meta({ id: "EditableStep" });
export type EditableStep = z.infer<typeof EditableStep>;

export const CostIncomplete = z.boolean()
  .describe("An agent is still at work, was cut short or reports no cost, so more may be spent");

export const StepRun = z.object({
  id: Count,
  kind: z.enum(RUN_KINDS).exclude(["turn"]).describe("`step` for a workflow's own"),
  rewound: z.boolean().describe("A rewind has taken it back, and it no longer counts"),
  step_index: Count,
  step_id: z.string(),
  step_name: z.string(),
  step_type: z.string(),
  attempt: Count,
  iteration: Count,
  loop_total: Count,
  loop_item: maybe,
  state: z.enum(RUN_STATES),
  failure_reason: maybe,
  skip_reason: maybe,
  result_summary: z.string(),
  status_message: maybe,
  agent: maybe,
  model: maybe,
  effort: maybe,
  agent_source: SelectionSource.nullable(),
  model_source: SelectionSource.nullable(),
  effort_source: SelectionSource.nullable(),
  session_id: maybe,
  session_note: maybe.describe("Which earlier session it continued, or why it could not"),
  permission_mode: maybe,
  sandbox: z.enum(CONFINEMENTS).nullable().describe("What confined its agent, or else its check"),
  shell: maybe,
  work_dir: maybe,
  timeout_ms: Count,
  check_timeout_ms: Count,
  input_wait_ms: Count,
  prompt_override: z.boolean(),
  run_override: z.boolean(),
  check_override: z.boolean().describe("Its check is one that a person has edited"),
  rendered_prompt: maybe,
  rendered_run: maybe,
  rendered_check: maybe,
  rendered_if: maybe,
  rendered_for_each: maybe,
  input_truncated: z.boolean(),
  pid: Count.nullable(),
  exit_code: Count.nullable(),
  check_exit_code: Count.nullable(),
  input_tokens: Count.nullable(),
  output_tokens: Count.nullable(),
  cost_usd: z.number().nullable(),
  cost_incomplete: CostIncomplete,
  transcript_path: maybe,
  started_at: Time,
  finished_at: Time.nullable(),
}).meta({ id: "StepRun" });
export type StepRun = z.infer<typeof StepRun>;

export const Changes = z.object({
  files: Count,
  added: Count,
  removed: Count,
  behind: Count.describe("How many commits of the base the task lacks"),
  on_base: z.boolean().describe("The base has all of it, by whatever means"),
  in_merged_pull: z.literal(true).optional()
    .describe("Its pull request was merged with all of it, though the base here lacks it"),
}).meta({ id: "Changes" });

export const Task = z.object({
  id: Count,
  project_id: Count,
  title: z.string(),
  description: z.string(),
  workflow: z.string(),
  workflow_origin: WorkflowOrigin.nullable(),
  fields: z.record(z.string(), z.string()).optional(),
  state: z.enum(TASK_STATES),
  available_actions: z.array(z.string()),
  decision: z.string().describe("Changes whenever the task waits on something new"),
  checked: z.enum(CHECKED).describe("What checks say of the task's files as they are now"),
  check_detail: maybe.describe("The checks behind `checked`, or why there were none"),
  changes: Changes.nullable()
    .describe("Its diff as last measured; null while it is at work, and until it is next listed"),
  to_review: z.boolean().describe("Done, with changes, and not landed"),
  after: z.array(Count).describe("The tasks that it starts and lands after"),
  waits_for: z.array(z.object({ task_id: Count, reason: z.enum(WAIT_REASONS) }))
    .describe("What keeps it from starting or, once it has started, from landing"),
  land: z.boolean().describe("It lands by itself once it is done and its check has passed"),
  land_due: z.literal(true).optional().describe("That landing is about to begin"),
  tries: z.object({ ids: z.array(Count), picked: Count.nullable() }).nullable()
    .describe("The group of tasks with the same job that it is one of"),
  priority: Count,
  current_step: Count,
  step_total: Count,
  base_branch: z.string(),
  base_sha: optional,
  base_refresh: BaseRefresh.nullable(),
  branch_name: z.string(),
  worktree_path: maybe,
  port: Count.optional().describe("Its VINCENT_PORT, while it has one"),
  port_url: optional.describe("Where that is reached; a container's ports are not published"),
  agent_override: maybe,
  model_override: maybe,
  effort_override: maybe,
  restricted: z.boolean(),
  max_task_cost_usd: z.number().nullable(),
  charged_to: z.array(Count).describe(
    "The tasks whose agents set it going, and whose caps it shares",
  ),
  pause_requested: z.boolean(),
  block_reason: z.enum(BLOCK_REASONS).nullable(),
  block_detail: maybe,
  queued_reason: z.enum(HOLD_REASONS).nullable(),
  queued_detail: optional.describe("The cluster's own words for why it is on hold"),
  admit_not_before: Time.nullable(),
  pending_input: PendingInput.optional(),
  open_chat_id: Count.optional(),
  attached: z.literal(true).optional().describe("A person has its session open, which holds it"),
  source_chat_id: Count.optional(),
  created_by_task_id: Count.nullable(),
  parent_task_id: Count.nullable(),
  lane_id: maybe,
  lane_order: Count.nullable(),
  lane_step_id: maybe.describe("The parent's fan-out step that this is a lane of"),
  github_issue: Issue.nullable(),
  github_pull: PullLink.nullable(),
  landing: Landing.nullable(),
  land_failure: LandFailure.nullable(),
  landed_sha: maybe,
  landed_at: Time.nullable(),
  warnings: z.array(z.string()).optional(),
  created_at: Time,
  updated_at: Time,
  started_at: Time.nullable(),
  finished_at: Time.nullable(),
  archived_at: Time.nullable(),
}).meta({ id: "Task" });
export type Task = z.infer<typeof Task>;

export const LoopProgress = z.object({
  driver: z.enum(["count", "for_each"]),
  iteration: Count,
  max_iterations: Count,
  total: Count.optional(),
  item: optional,
  body_step: optional,
  body_index: Count.optional(),
  body_total: Count.optional(),
});
export type LoopProgress = z.infer<typeof LoopProgress>;

const TaskInContext = Task.extend({
  project_name: z.string(),
  loop: LoopProgress.optional(),
  tree_cost: z.object({ cost_usd: z.number().nullable(), cost_incomplete: CostIncomplete })
    .describe("What it has cost together with its lanes, at any depth"),
});

export const TaskRow = TaskInContext.extend({
  step_name: z.string(),
  cost_usd: z.number().nullable(),
  cost_incomplete: CostIncomplete,
  input_tokens: Count,
  output_tokens: Count,
  status_message: maybe,
  agent: maybe.describe("The last to work on it"),
  result_line: maybe.describe("The first line of that agent's final message"),
}).meta({ id: "TaskRow" });
export type TaskRow = z.infer<typeof TaskRow>;

export const Try = TaskRow.extend({
  model: maybe,
  work_ms: Count.describe("How long its runs took, less the time that they waited for a person"),
  final_message: maybe,
}).meta({ id: "Try" });
export type Try = z.infer<typeof Try>;

export const TaskDetail = TaskInContext.extend({
  workflow_snapshot: z.string(),
  workflow_steps: z.array(z.object({
    index: Count,
    id: z.string(),
    type: z.string(),
    prompt: optional,
    run: optional,
    instructions: optional,
    resolved_from: z.array(z.string()).optional(),
  })).optional(),
  rewind_points: z.array(z.object({ step: z.string(), takes_prompt: z.boolean() })).optional()
    .describe("The steps that it can be rewound to, oldest first"),
  diff_steps: z.array(z.string()).optional().describe("The steps whose own diff can be read"),
  can_undo_rewind: z.boolean().optional(),
  editable_steps: z.array(EditableStep).optional()
    .describe("The steps that a retry can edit, beginning with those that failed"),
  editable_step: EditableStep.optional().describe("The first of those"),
  session: z.object({ agent: z.string(), id: z.string() }).optional().describe("The latest"),
  final_message: optional.describe("The latest that its agent ended a run with"),
  say_effect: SayEffect.optional().describe("What a message would do now; absent if it is refused"),
  messages: z.array(Message).optional(),
  steps: z.array(StepRun).optional(),
  children: z.object({
    total: Count,
    settled: Count,
    by_state: z.record(z.string(), Count),
    blocked: z.array(Count),
    awaiting_gate: z.array(Count),
    cost_usd: z.number().nullable(),
    cost_incomplete: CostIncomplete,
  }).optional(),
}).meta({ id: "TaskDetail" });
export type TaskDetail = z.infer<typeof TaskDetail>;

export const LaneDiffs = z.object({
  tree: z.string(),
  sections: z.array(z.object({
    lane_id: z.string(),
    child_task_id: Count,
    merge_commit: z.string(),
    remainder: z.boolean(),
    diff: z.string(),
  })),
});
export type LaneDiffs = z.infer<typeof LaneDiffs>;

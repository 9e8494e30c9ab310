import { timestamp } from "../../base/time.ts";
import type {
  LoopProgress,
  StepRun,
  Task,
  TaskDetail,
  TaskRow,
} from "../../contract/tasks/tasks.ts";
import { messagesJson } from "../../runs/messages/record.ts";
import type { RunRecord } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { madePath } from "../../store/workspaces.ts";
import { checkDetailOf, type CheckEdit, checkedOf } from "../../task/checked.ts";
import { decisionOf } from "../../task/decision.ts";
import { openRound, openWork } from "../../task/extra-work.ts";
import { actionsOf } from "../../task/holds.ts";
import { isSettled, type TaskState } from "../../task/states.ts";
import type { Step } from "../../workflow/model.ts";
import { readSnapshot } from "../../workflow/snapshot.ts";
import type { Resources } from "../services.ts";
import { sayEffect } from "../sessions/say-effect.ts";
import { agentRunsOf } from "../sessions/sessions.ts";
import { labelOf, rewindPoints } from "./history.ts";
import { currentStep } from "./position.ts";
import { isDueToLand, isToReview, landingOnBase } from "../../task/standing.ts";
import { changesJson } from "./looking.ts";
import { firstLine } from "../../base/text.ts";
import { unfetchedWarnings } from "../../display/task/facts.ts";
import { checkEditWarnings, hasEditedCheck } from "../checks/edits.ts";
import { editableSteps } from "./editable.ts";
import { remoteAwaitedBy } from "../../workspaces/fresh-base.ts";

// How tasks and runs look to clients.

export function taskJson(task: TaskRecord, ofRequest: string[] = []): Task {
  const warnings = [...ofRequest, ...checkEditWarnings(task), ...standingWarnings(task)];
  const [landing, landed] = [openWork(task, "landing"), landingOnBase(task)];
  return {
    id: task.id,
    project_id: task.project_id,
    title: task.title,
    description: task.description,
    workflow: task.workflow,
    workflow_origin: task.workflow_origin,
    ...Object.keys(task.fields).length > 0 && { fields: task.fields },
    state: task.state,
    available_actions: [...actionsOf(task), ...canEdit(task) ? ["edit_retry"] : []].sort(),
    decision: decisionOf(task),
    checked: checkedOf(task.checked),
    check_detail: checkDetailOf(task.checked),
    changes: changesJson(task),
    to_review: isToReview(task),
    after: task.predecessors,
    waits_for: task.waits_for,
    land: task.auto_land,
    ...isDueToLand(task) && { land_due: true },
    tries: task.tries,
    priority: task.priority,
    current_step: task.current_step,
    step_total: task.outline.length,
    base_branch: task.workspace.base_branch,
    ...task.workspace.base_sha && { base_sha: task.workspace.base_sha },
    base_refresh: task.workspace.state === "making" ? null : task.workspace.base_refresh,
    branch_name: task.workspace.branch,
    worktree_path: madePath(task.workspace),
    ...portOf(task),
    agent_override: task.agent_override,
    model_override: task.model_override,
    effort_override: task.effort_override,
    restricted: task.restricted,
    max_task_cost_usd: task.max_task_cost_usd,
    charged_to: task.charged_to,
    pause_requested: task.pause_requested,
    block_reason: task.block_reason,
    block_detail: task.block_detail,
    queued_reason: task.queued_reason,
    queued_detail: task.queued_detail ?? undefined,
    admit_not_before: time(task.admit_not_before),
    ...task.pending_input && { pending_input: task.pending_input },
    open_chat_id: task.open_chat_id ?? undefined,
    attached: openWork(task, "attachment") && true,
    source_chat_id: task.source_chat_id ?? undefined,
    created_by_task_id: task.created_by_task_id,
    parent_task_id: task.parent_task_id,
    lane_id: task.lane_id,
    lane_order: task.lane_order,
    lane_step_id: task.parent_step?.replace(/^~?\d+:/, "") ?? null,
    github_issue: task.github_issue,
    github_pull: task.github_pull,
    landing: landing
      ? {
        strategy: landing.strategy,
        phase: landing.phase,
        requested_at: timestamp(landing.requested_at),
      }
      : null,
    land_failure: task.land_failure,
    landed_sha: landed?.moves.at(-1)?.to ?? null,
    landed_at: time(landed?.at ?? null),
    ...warnings.length > 0 && { warnings },
    created_at: timestamp(task.created_at),
    updated_at: timestamp(task.updated_at),
    started_at: time(task.started_at),
    finished_at: time(task.finished_at),
    archived_at: time(task.archived_at),
  };
}

function portOf({ workspace: { port, container } }: TaskRecord): Pick<Task, "port" | "port_url"> {
  if (port === null) return {};
  return container ? { port } : { port, port_url: `http://localhost:${port}` };
}

/** Whether a retry can bring a new prompt, command or check. */
function canEdit(task: TaskRecord): boolean {
  const type = task.outline[task.current_step]?.type;
  return task.state === "blocked" && actionsOf(task).includes("retry") && !openRound(task) &&
    (type === "agent" || type === "command" || type === "loop" || type === "parallel");
}

function editableOf(store: Store, task: TaskRecord) {
  const steps = canEdit(task) ? editableSteps(store, task) : [];
  return steps.length > 0 && { editable_step: steps[0], editable_steps: steps };
}

function standingWarnings({ workspace, state }: TaskRecord): string[] {
  const { base_refresh, base_branch } = workspace;
  const remote = remoteAwaitedBy(workspace);
  if (remote) return [`waiting for a fetch from ${remote}, for up to a minute`];
  if (state === "archived" || !base_refresh) return [];
  if (base_refresh.fast_forward.reason !== "diverged") {
    return unfetchedWarnings(base_refresh, base_branch);
  }
  return [
    `${base_branch} and its upstream had diverged, so the task started from your ${base_branch}, ` +
    "without the upstream's new commits; pull to bring them together",
  ];
}

export function taskRow(resources: Resources, task: TaskRecord): TaskRow {
  const { agent, opening } = resources.store.runs.lastWord(task.id);
  return {
    agent,
    result_line: firstLine(opening),
    ...inContext(resources, task),
    step_name: task.outline[task.current_step]?.name ?? "",
    ...resources.store.runs.totals(task.id),
  };
}

export function taskDetail(resources: Resources, task: TaskRecord): TaskDetail {
  const { store } = resources;
  const workflow_snapshot = store.tasks.snapshot(task.id);
  const workflow_steps = readSnapshot(workflow_snapshot).workflow?.steps.map(stepJson);
  const steps = stepRuns(store, task.id);
  return {
    ...inContext(resources, task),
    workflow_snapshot,
    workflow_steps,
    ...editableOf(store, task),
    ...steps.length > 0 && { steps },
    ...task.workspace.checkpoint_ref && pastOf(store, task, workflow_steps),
    ...conversationOf(store, task),
    children: childrenOf(store, task),
  };
}

function conversationOf(store: Store, task: TaskRecord) {
  const runs = agentRunsOf(store, task).filter(({ rewound }) => !rewound);
  const latest = runs.findLast(({ session_id }) => session_id);
  return {
    session: latest && { agent: latest.agent!, id: latest.session_id! },
    final_message: runs.findLast(({ result }) => result)?.result ?? undefined,
    say_effect: sayEffect(store, task),
    messages: messagesJson(store, { task_id: task.id }),
  };
}

function pastOf(store: Store, task: TaskRecord, steps: TaskDetail["workflow_steps"]) {
  const points = rewindPoints(store, task).map(({ first }) => {
    const step = steps?.[first.step_index];
    return { step: step?.id ?? labelOf(first), takes_prompt: !step || step.type === "agent" };
  });
  const saved = store.runs.standing(task.id).filter((run) => run.checkpoint_before);
  return {
    // Of rounds that share a name, the last is meant.
    rewind_points: points.filter(({ step }, at) =>
      points.findLastIndex((p) => p.step === step) === at
    ),
    diff_steps: [...new Set(saved.map(labelOf))],
    can_undo_rewind: task.before_rewind !== null,
  };
}

export function stepRuns(store: Store, taskId: number): StepRun[] {
  const stage = (run: StepRun) => run.kind === "setup" ? 0 : 1;
  const { edited_checks } = store.tasks.get(store.tasks.rootOf(store.tasks.get(taskId)!))!;
  return store.runs.ofTask(taskId).map((run) => runJson(run, edited_checks)).sort((a, b) =>
    a.step_index - b.step_index || stage(a) - stage(b) || a.iteration - b.iteration ||
    a.attempt - b.attempt || a.id - b.id
  );
}

function runJson(run: RunRecord, edits: CheckEdit[]): StepRun {
  const {
    task_id: _task,
    chat_id: _chat,
    former_id: _former,
    transcript: _transcript,
    checkpoint_before: _before,
    checkpoint_after: _after,
    failure_detail: _detail,
    failure_output: _output,
    result: _result,
    tree_before: _tree,
    checked_by: _checkedBy,
    adapter: _adapter,
    marker: _marker,
    container_id: _container,
    process_identity: _identity,
    spawned_at: _spawned,
    ...shown
  } = run;
  const times = { started_at: timestamp(run.started_at), finished_at: time(run.finished_at) };
  // Only a chat's run is a turn, or can lose its session.
  return { ...shown, ...times, check_override: hasEditedCheck(edits, run) } as StepRun;
}

function inContext(resources: Resources, task: TaskRecord) {
  const project_name = resources.store.projects.get(task.project_id)!.name;
  const tree_cost = resources.store.runs.costOfTree(task.id);
  return { ...taskJson(task), project_name, tree_cost, loop: loopOf(resources, task) };
}

function stepJson(step: Step, index: number) {
  const { id, type, resolved_from } = step;
  return {
    index,
    id,
    type,
    resolved_from,
    ...type === "agent" && { prompt: step.prompt },
    ...type === "command" && { run: step.run },
    ...type === "manual" && { instructions: step.instructions },
  };
}

function loopOf({ store, config }: Resources, task: TaskRecord): LoopProgress | undefined {
  if (openRound(task) || task.outline[task.current_step]?.type !== "loop") return undefined;
  const step = currentStep(store, task);
  if (step?.type !== "loop") return undefined;
  const run = store.runs.latestInLoop(task.id, task.current_step);
  const member = step.steps.findIndex(({ id }) => id === run?.step_id);
  return {
    driver: step.for_each ? "for_each" : "count",
    iteration: run?.iteration ?? 0,
    max_iterations: step.max_iterations ?? config().loop.max_iterations,
    total: run?.loop_total ?? step.count,
    item: run?.loop_item ?? undefined,
    ...member >= 0 &&
      { body_step: run?.step_id, body_index: member + 1, body_total: step.steps.length },
  };
}

function childrenOf(store: Store, task: TaskRecord): TaskDetail["children"] {
  const tree = store.tasks.descendants(task.id).sort((a, b) => a.id - b.id);
  if (tree.length === 0) return undefined;
  const byState = Map.groupBy(tree, (child) => child.state);
  const idsIn = (state: TaskState) => byState.get(state)?.map((child) => child.id) ?? [];
  return {
    total: tree.length,
    settled: tree.filter((child) => isSettled(child.state)).length,
    by_state: Object.fromEntries([...byState].map(([state, tasks]) => [state, tasks.length])),
    blocked: idsIn("blocked"),
    awaiting_gate: idsIn("awaiting_gate"),
    ...store.runs.costBelow(task.id),
  };
}

function time(epochMs: number | null): string | null {
  return epochMs === null ? null : timestamp(epochMs);
}

import type { Task, TaskRow } from "../../../contract/tasks/tasks.ts";
import { briefCost, type Cost as Figures, costWords, joined } from "../../../display/format.ts";
import { reasonWords, STATE_WORDS } from "../../../display/states.ts";
import { checkDetail, CHECKED_WORDS } from "../../../display/task/checked.ts";
import { position } from "../../../display/task/facts.ts";
import { hasFailedToLand, isLanded, PHASE_WORDS } from "../../../display/task/landing.ts";
import { summarizeRequest } from "../../../task/input.ts";
import { Icon } from "../controls/icon.tsx";
import { Badge, StateBadge } from "../feedback/badge.tsx";
import { Ago } from "../layout/time.tsx";

/** The task's state or, as landing leaves that at `done`, how its landing stands. */
export function TaskBadge({ task }: { task: Task }) {
  if (task.landing) {
    return (
      <Badge tone="active">
        <Icon name="spinner" />Landing
      </Badge>
    );
  }
  if (task.state !== "done") return <StateBadge state={task.state} />;
  if (hasFailedToLand(task)) {
    return (
      <Badge tone="bad">
        <Icon name="bad" />Not landed
      </Badge>
    );
  }
  if (isLanded(task)) {
    return (
      <Badge tone="good">
        <Icon name="branch" />Landed
      </Badge>
    );
  }
  return <StateBadge state="done" />;
}

export function CheckedBadge({ task }: { task: Task }) {
  const { label, tone } = CHECKED_WORDS[task.checked];
  return <Badge tone={tone}>{label}</Badge>;
}

/** What checks say of the task's files, with which checks, or why there were none. */
export function CheckedLine({ task }: { task: Task }) {
  return (
    <p class="prose">
      <CheckedBadge task={task} /> <span class="muted small">{checkDetail(task)}</span>
    </p>
  );
}

/** What the task is doing or waiting for, in a few words. */
export function Standing({ task, before }: { task: TaskRow; before: string }) {
  if (task.queued_reason && task.admit_not_before) {
    return (
      <>
        {before}
        {reasonWords(task.queued_reason)}, resumes <Ago time={task.admit_not_before} />
      </>
    );
  }
  const { loop, pending_input, state } = task;
  const reason = task.block_reason ?? task.land_failure?.reason;
  const words = joined(
    " · ",
    reasonWords(reason),
    pending_input && summarizeRequest(pending_input),
    task.landing && PHASE_WORDS[task.landing.phase],
    task.pause_requested && "pausing",
    loop && `loop ${loop.iteration}/${loop.total ?? loop.max_iterations}`,
    state === "running" && task.status_message,
  );
  return <>{words && before + words}</>;
}

export function Progress({ task, name }: { task: Task; name: string }) {
  const { current_step, step_total, state } = task;
  const steps = Array.from({ length: Math.min(step_total, 12) }, (_, index) => index);
  const at = Math.floor(current_step * steps.length / step_total);
  const classOf = (step: number) =>
    step < at ? "passed" : step === at ? `here tone-${STATE_WORDS[state].tone}` : "";
  return (
    <span class="progress">
      <span class="pips" aria-hidden="true">
        {steps.map((step) => <span key={step} class={classOf(step)} />)}
      </span>
      <span class="truncate">{position(task)} {name}</span>
    </span>
  );
}

/** A cost that nobody reported is not zero. */
export function Cost({ of }: { of: Figures }) {
  return <span title={costWords(of) ?? "No cost was reported"}>{briefCost(of) || "–"}</span>;
}

import type { Task, TaskRow } from "../../../contract/tasks/tasks.ts";
import { briefCost, type Cost as Figures, costWords, joined } from "../../../display/format.ts";
import { reasonWords, STATE_WORDS, type Tone } from "../../../display/states.ts";
import { checkDetail, CHECKED_WORDS } from "../../../display/task/checked.ts";
import { position } from "../../../display/task/facts.ts";
import { hasFailedToLand, landingWord, PHASE_WORDS } from "../../../display/task/landing.ts";
import { isHeldUp } from "../../../display/task/waits.ts";
import { summarizeRequest } from "../../../task/input.ts";
import type { Tries } from "../../../task/tries.ts";
import { Icon, type IconName } from "../controls/icon.tsx";
import { Badge, StateBadge } from "../feedback/badge.tsx";
import { withControlsNamed } from "../feedback/controls-named.ts";
import { Ago } from "../layout/time.tsx";

/** The task's state or, where that says too little, how its landing or its wait stands. */
export function TaskBadge({ task }: { task: Task }) {
  const special = specialBadge(task);
  if (!special) return <StateBadge state={task.state} />;
  const [tone, icon, label] = special;
  return (
    <Badge tone={tone}>
      <Icon name={icon} />
      {label}
    </Badge>
  );
}

function specialBadge(task: Task): [Tone, IconName, string] | undefined {
  const { state, queued_reason, changes } = task;
  const landing = landingWord(task);
  if (landing === "landing") return ["active", "spinner", "Landing"];
  if (landing === "not landed") return ["bad", "bad", "Not landed"];
  if (queued_reason === "dependency") {
    return isHeldUp(task) ? ["attention", "attention", "Held up"] : ["plain", "ring", "Waiting"];
  }
  if (state !== "done") return undefined;
  if (landing === "landed") return ["good", "branch", "Landed"];
  if (landing === "merged") return ["good", "branch", "Merged"];
  return changes?.files === 0 ? ["plain", "minus", "No changes"] : undefined;
}

export function CheckedBadge({ task }: { task: Task }) {
  const { label, tone } = CHECKED_WORDS[task.checked];
  return <Badge tone={tone}>{label}</Badge>;
}

/** What checks say of the task's files, with which checks, or why there were none. */
export function CheckedLine({ task }: { task: Task }) {
  return (
    <p class="prose">
      <CheckedBadge task={task} />{" "}
      <span class="muted small">{withControlsNamed(checkDetail(task))}</span>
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
  const { loop, pending_input, state, tries } = task;
  const reason = task.block_reason ?? (hasFailedToLand(task) ? task.land_failure!.reason : null);
  const words = joined(
    " · ",
    reasonWords(reason),
    pending_input && summarizeRequest(pending_input),
    task.landing && PHASE_WORDS[task.landing.phase],
    task.land && !task.landing && state !== "archived" && landsItself(task),
    tries && tryWords(task.id, tries),
    task.pause_requested && "pausing",
    loop && `loop ${loop.iteration}/${loop.total ?? loop.max_iterations}`,
    state === "running" && task.status_message,
  );
  return <>{words && before + words}</>;
}

function landsItself(task: Task): string {
  return task.state === "done" && task.checked !== "passed"
    ? "cannot land by itself"
    : "lands by itself";
}

function tryWords(id: number, { ids, picked }: Tries): string {
  if (picked === null) return `try ${ids.indexOf(id) + 1} of ${ids.length}`;
  return picked === id ? `best of ${ids.length}` : "not picked";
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

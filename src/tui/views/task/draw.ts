import { undeliveredLines } from "../../../display/task/messages.ts";
import { sandboxFact } from "../../../display/task/sandbox.ts";
import { plural } from "../../../base/text.ts";
import type { LandFailure } from "../../../contract/tasks/landing.ts";
import type { TaskDetail } from "../../../contract/tasks/tasks.ts";
import { blockAdvice, withControls } from "../../../display/controls.ts";
import { joined } from "../../../display/format.ts";
import { reasonWords, stateCounts } from "../../../display/states.ts";
import { checkedLine } from "../../../display/task/checked.ts";
import { currentStepName, portWords, position } from "../../../display/task/facts.ts";
import { LAND_FIXES, type LandFix } from "../../../display/task/land-fixes.ts";
import {
  hasFailedToLand,
  isLanded,
  isMerged,
  landedWords,
  mergedWords,
  PHASE_WORDS,
} from "../../../display/task/landing.ts";
import { behindWords, changesWords, planFacts } from "../../../display/task/review.ts";
import { waitLine } from "../../../display/task/waits.ts";
import { holdLine } from "../../../display/task/run-lines.ts";
import { paint, type Text } from "../../../display/text.ts";
import { summarizeRequest } from "../../../task/input.ts";
import { waitsOnPerson } from "../../../task/dependencies.ts";
import { holdsSlot } from "../../../task/states.ts";
import { isUndecided } from "../../../task/tries.ts";
import { warningLines } from "../../core/commands.ts";
import type { Frame } from "../../core/frame.ts";
import { SHORT } from "../../core/view.ts";
import { money } from "../../layout/figures.ts";
import { clip, dotted, flow, spread, widthOf, wrap } from "../../layout/fit.ts";
import { tabs } from "../../layout/listing.ts";
import { link } from "../../layout/spans.ts";
import { standing } from "../standing.ts";

const MOST_WANTED_LINES = 5;

/** What stands above every pane. */
export function drawHead(task: TaskDetail, panes: string[], shown: number, frame: Frame): Text[] {
  const { width, height } = frame;
  const wanted = [
    ...wants(task, frame),
    ...waits(task),
    ...undeliveredLines(task.messages),
    ...assurance(task),
    ...prospects(task),
  ].flatMap((text) => wrap(text, width));
  if (height < SHORT) {
    return [summary(task, frame)[0], ...wanted.slice(0, 1), tabs(panes, panes[shown]!)];
  }
  const room = Math.min(MOST_WANTED_LINES, height >> 2);
  return [
    paint.dim("─".repeat(width)),
    ...summary(task, frame),
    ...clip(wanted, room, shown === 0 ? "; > prints them" : ""),
    "",
    tabs(panes, panes[shown]!),
  ];
}

export function summary(task: TaskDetail, { width, now }: Frame): Text[] {
  const step = position(task) && joined(" ", "step", position(task), currentStepName(task));
  const name = [paint.bold(`task ${task.id}`), "  ", task.title];
  const state = standing(task, now);
  const lane = task.lane_id && `lane ${task.lane_id} of task ${task.parent_task_id}`;
  return [
    spread(name, state, Math.min(width, widthOf([name, "  ", state]))),
    ...flow(
      [
        joined(" · ", task.project_name, task.workflow, lane, step, money(task.tree_cost)),
        joined(
          " ",
          task.branch_name,
          "from",
          task.base_branch,
          task.base_sha && `@ ${task.base_sha.slice(0, 7)}`,
        ),
      ].map((line) => paint.dim(line)),
      width,
    ),
  ];
}

/** What the task waits for, or what went wrong. */
function wants(task: TaskDetail, frame: Frame): Text[] {
  const { pending_input: request, land_failure: failure, children } = task;
  if (task.attached) return [paint.yellow("It is held while you are in its agent's own program")];
  if (request) return [paint.yellow("? ", summarizeRequest(request))];
  if (task.landing) {
    return [paint.cyan(`Landing on ${task.base_branch}: ${PHASE_WORDS[task.landing.phase]}`)];
  }
  if (failure && hasFailedToLand(task)) {
    const [cause, ...rest] = failure.detail.split("\n");
    // The next step comes before the particulars, which the head may have no room for.
    return [
      paint.red(`${reasonWords(failure.reason)}: `, cause),
      ...afterFailure(failure, frame),
      ...rest,
    ];
  }
  if (task.block_reason) {
    return [
      paint.red(
        joined(
          ": ",
          reasonWords(task.block_reason),
          blockAdvice("tui", withoutCommands(task.block_detail ?? ""), task.id),
        ),
      ),
    ];
  }
  if (task.state === "awaiting_gate") {
    const gate = task.steps?.find((run) => run.step_type === "manual" && run.state === "running");
    return gate?.result_summary ? [paint.yellow(gate.result_summary.trimEnd())] : [];
  }
  if (task.state === "queued" && task.admit_not_before) {
    return [
      holdLine(
        task.queued_reason,
        task.admit_not_before,
        task.queued_detail && withControls("tui", task.queued_detail, task.id),
      ),
    ];
  }
  if (task.state === "awaiting_children" && children) {
    return [`${plural(children.total, "lane")}: ${stateCounts(children.by_state)}`];
  }
  if (mergedWords(task)) return [paint.green(mergedWords(task))];
  return isLanded(task) ? [paint.green(`Landed ${landedWords(task)}`)] : [];
}

/** The keys that fix it, and the daemon's hint unless that names commands to type. */
function afterFailure({ reason, hint }: LandFailure, { keys }: Frame): Text[] {
  const withEarlier = reason === "dependency_unlanded" ? " with the tasks before it" : "";
  const fixes: Record<LandFix, [key: string, does: string]> = {
    sync: [keys.sync || keys.palette, "sync, and let its agent fix that"],
    resolve: [keys.land, "land and resolve"],
    follow_up: [keys.follow_up, "follow up"],
    choose: [keys.land, "include or leave out each"],
    review: ["tab", "review the diff"],
    archive: [keys.archive, "archive"],
    again: [keys.land, `land again${withEarlier}`],
  };
  const offers = LAND_FIXES[reason].map((fix) => [paint.bold(fixes[fix][0]), " ", fixes[fix][1]]);
  return [
    dotted(...offers),
    ...hint && !hint.includes("vincent task") ? [paint.dim(withControls("tui", hint))] : [],
  ];
}

function waits(task: TaskDetail): Text[] {
  const line = waitLine(task);
  if (!line || holdsSlot(task.state)) return [];
  return [task.waits_for.some(waitsOnPerson) ? paint.yellow(`It ${line}`) : `It ${line}`];
}

/** The size of its work, and what is to become of it. */
function prospects(task: TaskDetail): Text[] {
  if (task.state === "archived" || isMerged(task)) return [];
  const parts = [
    task.changes?.files && changesWords(task),
    task.changes?.files && behindWords(task),
    isUndecided(task) && `one of ${task.tries!.ids.length} tries`,
    task.land && !task.landing && !hasFailedToLand(task) &&
    (task.checked === "passed" ? "lands by itself" : "lands by itself once a check has passed"),
  ];
  return parts.some(Boolean) ? [dotted(...parts)] : [];
}

/** How far its work can be trusted: which check saw it or why none did, and its warnings. */
function assurance(task: TaskDetail): Text[] {
  return [
    ...task.check_detail
      ? [checkedLine({ ...task, check_detail: withControls("tui", task.check_detail) })]
      : [],
    ...warningLines(task.warnings),
  ];
}

/** Everything about the task that the head has no room for. */
export function fullAccount(task: TaskDetail, frame: Frame): Text[] {
  const fields = Object.entries(task.fields ?? {}).map((
    [name, value],
  ) => [paint.dim(name, ": "), value]);
  const sandbox = sandboxFact(task);
  const text = [
    ...wants(task, frame),
    ...assurance(task),
    task.changes && [paint.dim("changes: "), dotted(changesWords(task), behindWords(task))],
    ...planFacts(task).map(([label, text]) => text && [paint.dim(label, ": "), text]),
    ...fields,
    sandbox && [paint.dim("sandbox: "), withControls("tui", sandbox)],
    task.session && [paint.dim("session: "), task.session.agent, " ", task.session.id],
    task.worktree_path && [paint.dim("worktree: "), task.worktree_path],
    task.port && [paint.dim("port: "), task.port_url ? link(task.port_url) : portWords(task)],
    task.description.trim(),
  ];
  return ["", ...summary(task, frame), ...text.filter(Boolean)];
}

/** The footer offers as keys what these lines tell a user of the command line to type. */
function withoutCommands(detail: string): string {
  return detail.replace(
    /\n.*: vincent task (retry|repair|skip) \d+( --(run|prompt|check) \S+)?$/gm,
    "",
  )
    .trimEnd();
}

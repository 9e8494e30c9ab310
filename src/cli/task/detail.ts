import { chatRef } from "../../base/chat-id.ts";
import { undeliveredLines } from "../../display/task/messages.ts";
import { editWords } from "../../display/task/run-lines.ts";
import { sandboxFact } from "../../display/task/sandbox.ts";
import type { Client } from "../../client/client.ts";
import type {
  BaseRefresh,
  StepRun,
  TaskDetail,
  WorkflowOrigin,
} from "../../contract/tasks/tasks.ts";
import { inStateColour, joined, localTime, tokens } from "../../display/format.ts";
import { reasonWords, stateCounts } from "../../display/states.ts";
import { align, labelled, printTable } from "../../display/table.ts";
import { checkedFact } from "../../display/task/checked.ts";
import {
  capWords,
  currentStepName,
  portWords,
  position,
  totals,
  treeCostWords,
} from "../../display/task/facts.ts";
import { landedWords, PHASE_WORDS } from "../../display/task/landing.ts";
import { rewoundNote } from "../../display/task/rewind.ts";
import { stdout } from "../../display/terminal.ts";
import { indented, paint, type Text } from "../../display/text.ts";
import { warn } from "../output/messages.ts";
import { waitingFor } from "./attention.ts";
import { changeRows } from "./changes.ts";
import { nextCommands } from "./next-commands.ts";
import { isStuck } from "./standing.ts";
import { planFacts } from "../../display/task/review.ts";

const LABEL_WIDTH = 9;

export async function printDetail(client: Client, task: TaskDetail): Promise<void> {
  const { steps = [], description } = task;
  stdout.lines(labelled([...facts(task), ...await changeRows(client, task)], LABEL_WIDTH));
  task.warnings?.forEach(warn);
  paragraph(waitingFor(task));
  paragraph(undeliveredLines(task.messages));
  if (isStuck(task) || task.landing || task.attached || task.available_actions.some(isDecision)) {
    paragraph(await nextCommands(task));
  }
  if (task.state !== "archived") {
    paragraph(labelled([["worktree", task.worktree_path], ["port", portWords(task)]], LABEL_WIDTH));
  }
  if (description.trim()) paragraph([paint.dim("description:"), ...indented(description)]);
  if (task.final_message) paragraph([paint.dim("final message:"), ...indented(task.final_message)]);
  stdout.line();
  await printTable(
    ["RUN", "STEP", "STATE", "AGENT", "REASON", "STATUS"],
    steps.map((run) => runCells(run, steps)),
  );
  const transcripts = steps.filter((run) => run.transcript_path)
    .map((run) => [`  ${run.id}`, run.transcript_path]);
  if (transcripts.length > 0) paragraph([paint.dim("transcripts:"), ...await align(transcripts)]);
}

function isDecision(action: string): boolean {
  return action === "land" || action === "pick";
}

function paragraph(lines: Text[]): void {
  if (lines.length > 0) stdout.lines(["", ...lines]);
}

function facts(task: TaskDetail): [string, Text][] {
  const spent = totals(task.steps ?? []);
  const pull = task.github_pull;
  const until = task.admit_not_before && `until ${localTime(task.admit_not_before)}`;
  return [
    ["id", task.id],
    ["title", paint.bold(task.title)],
    ["state", [inStateColour(task.state), task.pause_requested && " (pause requested)"]],
    ["checked", checkedFact(task)],
    ["sandbox", sandboxFact(task)],
    ["project", task.project_name],
    ["workflow", task.workflow],
    ["origin", origin(task.workflow_origin)],
    ["step", position(task) ? joined(" ", position(task), currentStepName(task), pass(task)) : "-"],
    ["branch", task.branch_name],
    ["base", joined(" @ ", task.base_branch, task.base_sha?.slice(0, 7))],
    ["refresh", task.base_refresh && refreshTrouble(task.base_refresh)],
    ["issue", task.github_issue?.url],
    ["pr", pull && !pull.suppressed && `${pull.repo}#${pull.number}`],
    ["landed", landedWords(task)],
    [
      "landing",
      task.landing ? PHASE_WORDS[task.landing.phase] : withCode(task.land_failure?.reason),
    ],
    ["blocked", withCode(task.block_reason)],
    [
      "hold",
      task.queued_reason !== "dependency" && joined(", ", reasonWords(task.queued_reason), until),
    ],
    ["cluster", task.queued_detail],
    ...planFacts(task),
    ["lanes", stateCounts(task.children?.by_state ?? {})],
    ["chat", task.open_chat_id && `${chatRef(task.open_chat_id)}, which locks the task`],
    [
      "from",
      task.source_chat_id
        ? `chat ${chatRef(task.source_chat_id)}`
        : task.created_by_task_id && `a step of task ${task.created_by_task_id}`,
    ],
    [
      "session",
      task.session &&
      joined(" ", task.session.agent, task.session.id, task.attached && "(attached)"),
    ],
    ["actions", task.available_actions.join(", ")],
    ["tokens", tokens(spent.input_tokens, spent.output_tokens)],
    ["cost", treeCostWords(task)],
    ["cap", capWords(task)],
  ];
}

function origin(from: WorkflowOrigin | null): string {
  if (!from) return "unknown";
  if (from.scope === "derived") return `derived from task ${from.parent_task_id}`;
  return joined(" ", from.scope === "builtin" ? "built-in" : from.scope, from.file, from.digest);
}

function pass({ loop }: TaskDetail): string | undefined {
  if (loop?.iteration) return `(pass ${loop.iteration} of ${loop.total ?? loop.max_iterations})`;
}

function refreshTrouble({ fetch, fast_forward }: BaseRefresh): string | undefined {
  if (fetch.result === "error") return joined(": ", "fetch failed", fetch.error);
  if (fast_forward.result !== "skipped") return undefined;
  return joined(": ", "fast-forward skipped", reasonWords(fast_forward.reason), fast_forward.error);
}

/** The code is what the manual lists it under. */
function withCode(reason: string | null | undefined): Text {
  return reason && [reasonWords(reason), paint.dim(` (${reason})`)];
}

function runCells(run: StepRun, runs: StepRun[]): Text[] {
  const edit = editWords(run, runs);
  return [
    run.id,
    run.step_id,
    [inStateColour(run.state), rewoundNote(run), edit && ` (${edit})`],
    run.agent,
    reasonWords(run.failure_reason ?? run.skip_reason),
    run.status_message,
  ];
}

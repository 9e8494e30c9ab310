import { chatRef } from "../../base/chat-id.ts";
import type { Task } from "../../contract/tasks/tasks.ts";
import { waitsOnPerson } from "../../task/dependencies.ts";
import { isSettled, type TaskState } from "../../task/states.ts";
import { align } from "../../display/table.ts";
import { isMerged } from "../../display/task/landing.ts";
import { paint, type Text } from "../../display/text.ts";
import { answerFlags } from "./attention.ts";

/** A command after `vincent`, with `ID` for the task, and what it is for. */
type Suggestion = [command: string, purpose: string];

const REVIEW: Suggestion = ["task diff ID", "review the changes"];
const TAKE: Suggestion = ["task diff ID | git apply", "take them, at the top of your checkout"];
const UNDER_WAY: Suggestion[] = [
  ["task transcript ID -f", "watch the current step"],
  ['task say ID "…"', "tell its agent something"],
  ["task wait ID", "wait for it"],
  ["task cancel ID", "stop it"],
];
const REVISE: Suggestion[] = [
  ['task comment ID PATH:LINE "…"', "note what should change"],
  ["task revise ID", "send your comments to the agent"],
];
const MORE: Suggestion = ['task follow-up ID --prompt "…"', "ask for more"];
const ARCHIVE: Suggestion = ["task archive ID", "remove the worktree"];
const FINISHED = [REVIEW, TAKE, MORE, ARCHIVE];
const LANDING: Suggestion[] = [
  ["task transcript ID -f", "watch the landing"],
  ["task land ID --cancel", "give it up"],
];

const CHOOSING: Suggestion[] = [
  ["task compare ID", "compare the tries"],
  ["task pick ID", "keep this one, and archive the others"],
];

function towardsLanding({ base_branch, changes, waits_for }: Task): Suggestion[] {
  if (changes?.files === 0) return [MORE, ARCHIVE];
  const first = waits_for.map(({ task_id }) => `${task_id} `).join("");
  const sync: Suggestion = [
    "task sync ID",
    `bring in what is new on ${base_branch}, and check again`,
  ];
  const land: Suggestion = waits_for.some(({ reason }) => reason === "archived")
    ? ["task edit ID --no-after", "let it land without the others"]
    : [`task land ${first}ID`, `put the work on ${base_branch}`];
  return [REVIEW, ...REVISE, MORE, ...changes?.behind ? [sync] : [], land];
}

function whileWaiting({ waits_for }: Task): Suggestion[] {
  const { task_id, reason } = waits_for.find(waitsOnPerson) ?? waits_for[0]!;
  return [
    [`task ${reason === "unpicked" ? "compare" : "show"} ${task_id}`, "see what it waits for"],
    ["task wait ID", "wait for it"],
    ["task edit ID --no-after", "start it without the others"],
    ["task cancel ID", "give up"],
  ];
}

const SUGGESTIONS: Record<TaskState, Suggestion[]> = {
  queued: UNDER_WAY,
  running: UNDER_WAY,
  awaiting_input: [["task answer ID --allow", "let it"], [
    "task answer ID --deny",
    "refuse; --reason TEXT says why",
  ]],
  awaiting_gate: [REVIEW, ...REVISE, ["task approve ID", "go on"], [
    "task reject ID",
    "block the task",
  ]],
  awaiting_children: [["task ls --parent ID", "list its lanes"], [
    "task retry ID",
    "retry blocked lanes",
  ]],
  blocked: [
    ["task retry ID", "run the step again"],
    ['task repair ID --prompt "…"', "have an agent fix the files"],
    ["task chat ID", "talk it over with an agent"],
    ["task skip ID", "go on without the step"],
    ["task cancel ID", "give up"],
  ],
  paused: [["task resume ID", "go on"]],
  done: FINISHED,
  aborted: FINISHED,
  archived: [["task delete ID", "forget it"]],
};

/** A repair would need the very agent that cannot run. */
const WITHOUT_AGENT: Suggestion[] = [
  ["agents --refresh", "see which agents are ready"],
  ["task retry ID", "run the step again"],
  ["task cancel ID", "give up"],
];

const WITHOUT_SETUP: Suggestion[] = [
  ["task retry ID", "run the setup again"],
  ['task repair ID --prompt "…"', "have an agent fix the files"],
  ["task cancel ID", "give up"],
];

const WITHOUT_START: Suggestion[] = [
  ["task retry ID", "start it, once the conflict is resolved"],
  ["task cancel ID", "give up"],
];

/** A plain retry goes on only as far as the next agent. */
const AT_CAP: Suggestion[] = [
  ["task retry ID --max-task-cost-usd AMOUNT", "let it spend more"],
  REVIEW,
  ["task cancel ID", "give up"],
];

function suggestions(task: Task): Suggestion[] {
  const { state, block_reason: reason, pending_input: request } = task;
  if (task.landing) return LANDING;
  if (task.attached) return [["task resume ID", "let it go on, once you have left the agent"]];
  if (task.queued_reason === "dependency") return whileWaiting(task);
  if (task.available_actions.includes("pick") && isSettled(state)) return [REVIEW, ...CHOOSING];
  if (reason === "dependency_conflict") return WITHOUT_START;
  if (task.available_actions.includes("land")) {
    return isMerged(task) ? [ARCHIVE, MORE] : towardsLanding(task);
  }
  if (reason === "agent_unavailable" || reason === "agent_unauthenticated") return WITHOUT_AGENT;
  if (reason === "setup_failed") return WITHOUT_SETUP;
  if (reason === "cost_limit") return AT_CAP;
  if (request?.kind !== "question") return SUGGESTIONS[state];
  return [[`task answer ID ${answerFlags(request)}`, "reply"]];
}

function whileChatting(chatId: number): Suggestion[] {
  return [
    [`chat send ${chatRef(chatId)} "…"`, "talk with its agent"],
    [`chat close ${chatRef(chatId)}`, "unlock the task"],
  ];
}

/** A command that decides names what was shown, so that it does nothing once that has gone. */
function spelledOut(command: string, { id, decision }: Task): string {
  const decides = /^task (answer|approve|reject|retry|skip) /.test(command);
  return `vincent ${command.replace("ID", String(id))}${decides ? ` --decision ${decision}` : ""}`;
}

/** The commands that make sense next, aligned with what each is for. */
export function nextCommands(task: Task): Promise<Text[]> {
  const needsWorktree = (each: Suggestion) => each === REVIEW || each === TAKE;
  const offered = task.open_chat_id ? whileChatting(task.open_chat_id) : suggestions(task);
  const useful = offered.filter((each) => task.worktree_path || !needsWorktree(each));
  return align(useful.map(([command, purpose]) => [
    ["  ", paint.cyan(spelledOut(command, task))],
    paint.dim(purpose),
  ]));
}

// Which of a task's sessions a run goes on with.
import { chatRef } from "../../base/chat-id.ts";
import { type Conversation, noteSession } from "../../runs/conversation.ts";
import type { Job } from "../../runs/execute.ts";
import type { MessageRecord } from "../../store/messages.ts";
import type { RunRecord } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import type { TaskChange } from "../transition.ts";
import { recap } from "./recap.ts";

const INTERRUPTED = "You were interrupted, and any command under way was ended. Carry on with " +
  "the instructions above from where you stopped, and do not repeat what you have already done.";

/** The runs in which an agent has worked in the task's worktree, its chats' too, oldest first. */
export function agentRunsOf(store: Store, task: TaskRecord): RunRecord[] {
  const turns = store.chatsOf(task).flatMap((id) => store.runs.ofChat(id));
  return [...store.runs.ofTask(task.id), ...turns].filter(hasWorked).sort((a, b) => a.id - b.id);
}

export function hasWorked({ agent, kind, pid, session_id }: RunRecord): boolean {
  return agent !== null && kind !== "resolver" && (pid ?? session_id) !== null;
}

export function latestAgentRun(store: Store, task: TaskRecord): RunRecord | undefined {
  return agentRunsOf(store, task).findLast(({ rewound }) => !rewound);
}

/** The change to a task by which its next agent starts a new session, if that is asked for. */
export function freshIf(store: Store, fresh?: boolean): TaskChange {
  return fresh ? { session_floor: store.runs.lastId() } : {};
}

interface Wish {
  agent: string;
  prompt: string;
  /** The step's earlier attempts that it follows on from. */
  own: RunRecord[];
  /** Whether it follows on from all other work in the task too. */
  continues: boolean;
}

/** How a run's conversation begins. It notes in the run what becomes of any earlier session. */
export async function continuation(
  job: Job,
  taskId: number,
  { agent, prompt, own, continues }: Wish,
): Promise<Pick<Conversation, "prompt" | "resume" | "afresh" | "missed">> {
  const { store, agents, environments } = job.services;
  if (!continues && own.length === 0) return { prompt };
  const task = store.tasks.get(taskId)!;
  const others = () => agentRunsOf(store, task).filter(({ id }) => id !== job.run.id);
  const past = continues ? others().filter((run) => !run.rewound && run.state !== "running") : own;
  if (past.length === 0) return { prompt };
  const canResume = await agents.canResume(agent, environments.callerOf(job.run));
  const isAgents = (run: RunRecord) => run.agent === agent && run.session_id !== null;
  const last = own.findLast(isAgents) ?? past.findLast(isAgents);
  const withRecap = async (start: string) => `${start}\n\n${await recap(job.services, task, past)}`;
  const afresh = () => withRecap(prompt.trimEnd());

  // Nothing is awaited from here until the session is noted, so that no two runs take the same.
  const obstacle = !canResume
    ? `${agent} cannot resume one`
    : last
    ? obstacleTo(last, task, others())
    : `${agent} has no earlier session here`;
  if (obstacle || !last) {
    noteSession(job, `a new session, as ${obstacle}`, null);
    return { prompt: await afresh() };
  }
  const resume = last.session_id!;
  noteSession(job, `continues the session of ${nameOf(last)}`, resume);
  const isCutShort = last.id === own.at(-1)?.id && last.state === "interrupted";
  const start = isCutShort ? `${prompt.trimEnd()}\n\n${INTERRUPTED}` : prompt;
  const since = past.filter(({ id, session_id }) => id > last.id && session_id !== resume);
  const unheld = [
    ...since,
    ...past.slice(past.findLastIndex((run) => !wentWithPod(run, task)) + 1),
  ];
  if (unheld.length === 0) return { resume, afresh, prompt: start };
  const missed = store.messages.of({ task_id: taskId })
    .filter(({ state, run_id }) => state === "delivered" && unheld.some(({ id }) => id === run_id));
  const opening = since.length === 0 ? start : await withRecap(start.trimEnd());
  return { resume, afresh, missed, prompt: opening };
}

/** A new pod has a session as it last came back, which may be without a run that was cut short. */
function wentWithPod(run: RunRecord, { workspace }: TaskRecord): boolean {
  const isCutShort = run.state === "interrupted" || run.failure_reason === "container_unavailable";
  return isCutShort && run.sandbox === "pod" && run.container_id !== workspace.container?.pod?.name;
}

function obstacleTo(last: RunRecord, task: TaskRecord, others: RunRecord[]) {
  const sharing = others.filter(({ session_id }) => session_id === last.session_id);
  if (last.id <= task.session_floor) return "a fresh one was asked for";
  if (sharing.some(({ rewound }) => rewound)) return "the last session holds work that was rewound";
  if (sharing.some(({ state }) => state === "running")) {
    return "another step is using the last session";
  }
  // Some CLIs would go on in the old folder, and some do nothing.
  if (last.work_dir && last.work_dir !== task.workspace.path) return "the worktree has moved";
}

function nameOf({ id, chat_id }: RunRecord): string {
  return chat_id === null ? `run ${id}` : `chat ${chatRef(chat_id)}`;
}

/** What a new session is given again: the files of the task and its root, and `isMeant` messages. */
export function retoldTo(
  store: Store,
  task: TaskRecord,
  isMeant: (runId: number) => boolean,
): MessageRecord[] {
  const root = store.tasks.rootOf(task);
  const inherited = root === task.id ? [] : store.messages.of({ task_id: root });
  const stands = (runId: number) => isMeant(runId) && !store.runs.get(runId)?.rewound;
  return [
    ...inherited.filter(({ text }) => !text),
    ...store.messages.of({ task_id: task.id })
      // Files may still be on their way to an agent that starts beside this one.
      .filter(({ state, text, run_id }) => !text || (state === "delivered" && stands(run_id!))),
  ];
}

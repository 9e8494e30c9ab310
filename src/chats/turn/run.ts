import { continuation, retoldTo } from "../../engine/sessions/sessions.ts";
import { SandboxError } from "../../process/sandbox/sandbox.ts";
import { messageOf } from "../../base/errors.ts";
import { announceTurn, moveChat } from "../../engine/chat-transition.ts";
import type { Services } from "../../engine/services.ts";
import { readyWorkplace } from "../../engine/run/setup.ts";
import type { QuestionRecord, Session } from "../../runs/agent.ts";
import { runConversation } from "../../runs/conversation.ts";
import { execute, type Job, type Report, type Verdict } from "../../runs/execute.ts";
import type { ChatRecord } from "../../store/chats.ts";
import type { RunRecord } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { hostWorkplace } from "../../workspaces/place/workplace.ts";
import { type Inspection, settleTurn } from "../delegation/report.ts";
import { subagentTerms, watchWorktrees } from "../delegation/turn.ts";
import { directoryOf, hostOf, missingWorktree, prepareWorktrees, runnerIn } from "../worktrees.ts";

const LOST = "It no longer has this conversation; start a new chat.";
const NEVER_SAVED = "It kept nothing of the earlier turns, which ended before it answered. " +
  "The next message starts a new conversation, so say everything in it.";

/** Runs one agent process for a stored turn, and commits how it ended. */
export async function runTurn(
  services: Services,
  chat: ChatRecord,
  turn: RunRecord,
  signal: AbortSignal,
) {
  const inspect = await watchWorktrees(services, chat);
  let seen: Inspection;
  await execute(services, turn, {
    signal,
    variables: { VINCENT_CHAT_ID: String(chat.id) },
    onEnd: (ended) => afterTurn(services.store, ended, seen),
  }, async (job) => {
    const report = await runAgentOf(services, chat, job)
      .catch((error) =>
        failed(error instanceof SandboxError ? error.reason : "agent_error", messageOf(error))
      );
    seen = await inspect();
    return report;
  });
}

/** The rest of the transaction that ends a turn, whether by itself, by a stop or after a crash. */
export function afterTurn(store: Store, turn: RunRecord, seen?: Inspection): void {
  const chat = moveChat(store, store.chats.get(turn.chat_id!)!, "idle");
  settleTurn(store, announceTurn(store, chat, turn), seen);
}

/** A task's chat runs wherever the task does. */
async function runAgentOf(services: Services, chat: ChatRecord, job: Job): Promise<Report> {
  const { store } = services;
  const task = chat.linked_task_id === null ? undefined : store.tasks.get(chat.linked_task_id);
  const host = hostOf(store, chat);
  const workplace = task
    ? await readyWorkplace(
      services,
      task,
      { create: false, signal: job.signal },
      (at) => runnerIn(job, at),
    )
    : hostWorkplace(services, host.workspaces[0]);
  const missing = await missingWorktree(services, task ? [task.workspace] : host.workspaces);
  if (missing) return failed("agent_error", missing);
  const unready = await prepareWorktrees(services, chat, job);
  if (unready) return failed("setup_failed", unready);

  const { variables, ...terms } = subagentTerms(services, chat) ?? {};
  const session = sessionOf(services, chat, job);
  const isFirstOfTask = task && !chat.session_id;
  const report = await runConversation(
    { ...job, variables: { ...job.variables, ...variables } },
    workplace,
    {
      ...session,
      ...isFirstOfTask &&
        await continuation(job, task.id, { ...session, own: [], continues: true }),
      retold: task && retoldTo(store, task, () => true),
      restricted: chat.restricted || task?.restricted === true,
      cwd: directoryOf(host) ?? undefined,
      listens: true,
      onOutage: () => announceTurn(store, store.chats.get(chat.id)!, job.run),
      ...terms,
    },
  );
  return withSession(store, chat, report);
}

function sessionOf(
  { store, config }: Services,
  chat: ChatRecord,
  job: Job,
): Omit<Session, "restricted"> {
  const { id, agent, model, effort, context, session_id: resume } = chat;
  const { agent_timeout: timeoutMs, input_timeout: inputTimeoutMs } = config().defaults;
  const message = job.run.rendered_prompt!;
  return {
    ...{ name: "The turn", agent, model, effort, timeoutMs, inputTimeoutMs, rewinds: true },
    // Until there is a session, no agent has read the context, however many turns have failed.
    prompt: resume || !context ? message : `${context}\n\n${message}`,
    ...resume && { resume },
    onInput: "wait",
    questions: questionsOf(store, id),
    // Stored at once, so that a crash in the first turn does not lose the conversation.
    onSession: (session_id) => void store.chats.update(id, { session_id }),
  };
}

function questionsOf(store: Store, id: number): QuestionRecord {
  return {
    show(pending_input) {
      moveChat(store, store.chats.get(id)!, "awaiting_input", { pending_input });
    },
    withdraw() {
      const chat = store.chats.get(id);
      if (chat?.state === "awaiting_input") moveChat(store, chat, "running");
    },
  };
}

/** Settles the session that the chat goes on with. */
function withSession(store: Store, chat: ChatRecord, { verdict, facts }: Report): Report {
  const kept = chat.session_id;
  const goOn = (session_id: string | null, verdict: Verdict) => {
    store.reserve.spendOn(() => store.chats.update(chat.id, { session_id }));
    return { verdict, facts: { ...facts, session_id } };
  };
  if (verdict.kind !== "failed" || verdict.reason !== "session_lost") {
    return goOn(facts?.session_id ?? kept, verdict);
  }
  // Some CLIs name a session at once but save it only with their first answer. Holding on to such
  // an id would fail every later turn, to protect a history that never was.
  const hasHistory = store.runs.ofChat(chat.id).slice(0, -1).some((turn) =>
    turn.session_id === kept && (turn.state === "succeeded" || turn.output_tokens)
  );
  // Never the reported one: a CLI that has lost a session may name a new one, which knows nothing.
  const detail = `${verdict.detail}\n${hasHistory ? LOST : NEVER_SAVED}`;
  return goOn(hasHistory ? kept : null, { ...verdict, detail });
}

function failed(
  reason: "agent_error" | "setup_failed" | "sandbox_unavailable",
  detail: string,
): Report {
  return { verdict: { kind: "failed", reason, detail } };
}

import { timestamp } from "../base/time.ts";
import type { Chat, Turn } from "../contract/chats/chats.ts";
import type { ChatRecord } from "../store/chats.ts";
import { type RunRecord, turnId } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import { turnOutcome } from "../task/chat-states.ts";
import { decisionOf } from "../task/decision.ts";
import { subagentJson } from "./delegation/views.ts";
import { directoryOf } from "./worktrees.ts";

// How chats and turns look to clients.

export function chatJson(store: Store, chat: ChatRecord): Chat {
  const [{ branch, base_branch, base_sha, base_refresh }] = chat.workspaces;
  return {
    id: chat.id,
    project_id: chat.project_id,
    title: chat.title,
    state: chat.state,
    agent: chat.agent,
    model: chat.model || undefined,
    effort: chat.effort || undefined,
    restricted: chat.restricted,
    branch,
    base_branch,
    base_sha: base_sha ?? undefined,
    base_refresh,
    worktree_path: directoryOf(chat) ?? undefined,
    session_id: chat.session_id ?? undefined,
    pending_input: chat.pending_input ?? undefined,
    decision: decisionOf(chat),
    handoff_task_id: chat.handoff_task_id ?? undefined,
    linked_task_id: chat.linked_task_id ?? undefined,
    ...subagentJson(store, chat),
    created_at: timestamp(chat.created_at),
    updated_at: timestamp(chat.updated_at),
  };
}

export function turnJson(turn: RunRecord): Turn {
  const { started_at, finished_at: ended_at } = turn;
  return {
    id: turnId(turn),
    chat_id: turn.chat_id!,
    seq: turn.attempt,
    prompt: turn.rendered_prompt!,
    ...turnOutcome(turn),
    result_text: turn.result || undefined,
    session_id: turn.session_id ?? undefined,
    input_tokens: turn.input_tokens ?? 0,
    output_tokens: turn.output_tokens ?? 0,
    cost_usd: turn.cost_usd,
    cost_incomplete: turn.cost_incomplete,
    status_message: turn.state === "running" && turn.status_message || undefined,
    exit_code: turn.exit_code ?? undefined,
    sandbox: turn.sandbox ?? undefined,
    started_at: timestamp(started_at),
    ...ended_at !== null && { ended_at: timestamp(ended_at), duration_ms: ended_at - started_at },
  };
}

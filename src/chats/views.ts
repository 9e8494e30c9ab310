import { timestamp } from "../base/time.ts";
import type { Chat, Turn } from "../contract/chats/chats.ts";
import type { ChatRecord } from "../store/chats/chats.ts";
import type { TurnRecord } from "../store/chats/turns.ts";
import type { Store } from "../store/store.ts";
import { decisionOf } from "../task/decision.ts";
import { subagentJson } from "./delegation/views.ts";

// How chats and turns look to clients.

export function chatJson(store: Store, chat: ChatRecord): Chat {
  return {
    id: chat.id,
    project_id: chat.project_id,
    title: chat.title,
    state: chat.state,
    agent: chat.agent,
    model: chat.model || undefined,
    effort: chat.effort || undefined,
    restricted: chat.restricted,
    branch: chat.branch,
    base_branch: chat.base_branch,
    base_sha: chat.base_sha ?? undefined,
    base_refresh: chat.base_refresh,
    worktree_path: chat.worktree_path ?? undefined,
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

export function turnJson(turn: TurnRecord): Turn {
  const { started_at, ended_at } = turn;
  return {
    id: turn.id,
    chat_id: turn.chat_id,
    seq: turn.seq,
    prompt: turn.prompt,
    state: turn.state,
    fail_reason: turn.fail_reason ?? undefined,
    error_message: turn.error_message ?? undefined,
    result_text: turn.result_text || undefined,
    session_id: turn.session_id ?? undefined,
    input_tokens: turn.input_tokens ?? 0,
    output_tokens: turn.output_tokens ?? 0,
    cost_usd: turn.cost_usd,
    exit_code: turn.exit_code ?? undefined,
    started_at: timestamp(started_at),
    ...ended_at !== null && { ended_at: timestamp(ended_at), duration_ms: ended_at - started_at },
  };
}

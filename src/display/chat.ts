import { chatRef } from "../base/chat-id.ts";
import { plural } from "../base/text.ts";
import type { Chat, Turn } from "../contract/chats/chats.ts";
import { costWords, inStateColour, joined, roughly, tokens } from "./format.ts";
import { reasonWords } from "./states.ts";
import { totals } from "./task/facts.ts";
import { indented, paint, type Text } from "./text.ts";

/** A turn as a person reads it back: the message, the answer or the failure, and what it took. */
export function turnLines(turn: Turn): Text[] {
  return [
    [paint.dim(`--- turn ${turn.seq} (`), inStateColour(turn.state), paint.dim(") ---")],
    ...messageLines(turn),
    ...answerLines(turn),
    ...endingLines(turn),
  ];
}

export function messageLines({ prompt }: Turn): Text[] {
  return indented(prompt, paint.cyan("> "));
}

export function answerLines({ result_text: answer, error_message }: Turn): Text[] {
  // An agent's error is often its final message too.
  return answer && !error_message?.includes(answer) ? indented(answer, "") : [];
}

/** Why it failed, if it did, and what it took. */
export function endingLines(turn: Turn): Text[] {
  const { state, duration_ms, cost_usd } = turn;
  const hasFailed = state === "failed" || state === "interrupted";
  const spent = joined(
    ", ",
    duration_ms && roughly(duration_ms),
    tokens(turn.input_tokens, turn.output_tokens),
    cost_usd && costWords(turn),
  );
  return [
    ...hasFailed ? indented(whyTurnFailed(turn), paint.red("! "), "red") : [],
    ...spent ? [paint.dim(spent)] : [],
  ];
}

export function whyTurnFailed({ state, fail_reason, error_message }: Turn): string {
  return joined(": ", reasonWords(fail_reason ?? state), error_message);
}

/** `chat c4` for `chat:4`, and `session default` for `session:default`. */
export function coordinatorWords(coordinator: string): string {
  const [kind, name] = coordinator.split(":");
  return `${kind} ${kind === "chat" ? chatRef(Number(name)) : name}`;
}

export function chatFacts(chat: Chat, turns: Turn[]): [string, Text][] {
  const spent = totals(turns);
  return [
    ["id", chatRef(chat.id)],
    ["title", paint.bold(chat.title)],
    ["state", inStateColour(chat.state)],
    ["agent", joined(" ", chat.agent, chat.model, chat.effort, chat.restricted && "(restricted)")],
    ["task", chat.linked_task_id ?? chat.handoff_task_id],
    ["reports", chat.coordinator && `to ${chat.coordinator}`],
    ["peer of", chat.peer_of && chatRef(chat.peer_of)],
    ["queued", chat.queued_messages ? plural(chat.queued_messages, "message") : undefined],
    ["branch", chat.branch],
    ["base", joined(" @ ", chat.base_branch, chat.base_sha?.slice(0, 7))],
    ["worktree", chat.worktree_path],
    ["tokens", tokens(spent.input_tokens, spent.output_tokens)],
    ["cost", costWords(spent)],
  ];
}

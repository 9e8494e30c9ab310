import { chatRef } from "../base/chat-id.ts";
import type { Engine } from "../engine/engine.ts";
import { addFiles } from "../runs/messages/record.ts";
import { describeCap, spentDay } from "../runs/spend/caps.ts";
import { invalid, VincentError } from "../base/errors.ts";
import type { Body } from "../contract/operations.ts";
import { moveChat } from "../engine/chat-transition.ts";
import type { Resources } from "../engine/services.ts";
import { CANCELED, finishRun } from "../runs/record.ts";
import type { ChatRecord } from "../store/chats.ts";
import { assertCurrent } from "../task/decision.ts";
import { readAnswer } from "../task/input.ts";
import type { Chats } from "./chats.ts";
import { obstacle } from "./delegation/refusals.ts";
import { deliveryText } from "./delegation/result-text.ts";
import { chatFor, requireChat } from "./lookup.ts";
import { afterTurn } from "./turn/run.ts";
import { startTurn } from "./turn/start.ts";

// What a person does in a conversation.

export function send(chats: Chats, id: number, { message, files }: Body<"chat_send">) {
  if (!message.trim()) throw invalid("message must not be blank");
  const { engine, engine: { store } } = chats;
  return chats.lock.run(id, () => {
    assertCanBegin(engine, chatFor(store, id, "send"));
    return beginTurn(chats, id, message, () => addFiles(engine, { chat_id: id }, files));
  });
}

export function assertCanBegin(engine: Engine, chat: ChatRecord): void {
  const refusal = obstacleToTurn(engine, chat);
  if (refusal) throw refusal;
}

export function obstacleToTurn(engine: Engine, { id }: ChatRecord): VincentError | undefined {
  const subagent = engine.store.subagents.get(id);
  return lackOfMoney(engine) ?? (subagent ? obstacle(engine, subagent) : lackOfRoom(engine));
}

/** Starts a turn with what a person has said: the messages that wait, and then `message`. */
export function beginTurn(chats: Chats, id: number, message?: string, alongside?: () => void) {
  const { store } = chats.engine;
  const waiting = store.messages.waiting({ chat_id: id });
  const said = [...waiting.map(({ text }) => text), message ?? []].flat().join("\n\n");
  const reports = store.inbox.waitingFor(requireChat(store, id));
  const prompt = reports.length > 0
    ? `${deliveryText(reports)}\n\nThe user says:\n\n${said}`
    : said;
  return startTurn(chats, id, prompt, () => {
    store.inbox.carry(id, reports, false);
    // As a turn's prompt, they are never sent again. Their files follow it, as any do.
    for (const { id: messageId, files } of waiting) {
      store.messages.update(messageId, { state: "delivered", run_id: null, files: [] });
      if (files.length === 0) continue;
      store.messages.insert({ chat_id: id, text: "", files, created_at: Date.now() });
    }
    alongside?.();
  });
}

function lackOfMoney(resources: Resources): VincentError | undefined {
  const cap = spentDay(resources);
  return cap && new VincentError("spend_cap_reached", describeCap(cap), {
    details: { reason: cap.reason },
    hint: "Send it again tomorrow, or raise the setting.",
  });
}

export function lackOfRoom({ store, config }: Resources): VincentError | undefined {
  const busy = store.chats.slotHolders().map(({ id }) => chatRef(id));
  const cap = config().max_parallel_chats;
  if (busy.length < cap) return undefined;
  return new VincentError(
    "chat_cap_reached",
    `max_parallel_chats is ${cap}, and these chats are in a turn: ${busy.join(", ")}`,
    { hint: "Send it again when one has ended, or raise the setting." },
  );
}

export function answer(chats: Chats, id: number, reply: Body<"chat_answer">): void {
  const { store } = chats.engine;
  assertCurrent("chat", requireChat(store, id), reply.decision);
  const chat = chatFor(store, id, "answer");
  const answer = readAnswer(chat.pending_input!, reply);
  if ("fault" in answer) throw invalid(answer.fault);
  moveChat(store, chat, "running");
  chats.engine.live.answer({ chat_id: id }, answer);
}

/** Resolves once the turn's processes are gone and the chat is idle. */
export async function cancelTurn(chats: Chats, id: number): Promise<void> {
  const { store } = chats.engine;
  const turn = store.runs.latestTurn(chatFor(store, id, "cancel").id)!;
  await chats.work.cancel(id);
  // Still open only if its ending could not be stored.
  finishRun(store, turn, CANCELED, {}, (ended) => afterTurn(store, ended));
}

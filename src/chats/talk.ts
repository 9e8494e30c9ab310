import { describeCap, spentDay } from "../runs/spend/caps.ts";
import { invalid, VincentError } from "../base/errors.ts";
import type { Body } from "../contract/operations.ts";
import { moveChat } from "../engine/chat-transition.ts";
import type { Resources } from "../engine/services.ts";
import { CANCELED, finishRun } from "../runs/record.ts";
import type { RunRecord } from "../store/runs.ts";
import { assertCurrent } from "../task/decision.ts";
import { readAnswer } from "../task/input.ts";
import type { Chats } from "./chats.ts";
import { obstacle } from "./delegation/refusals.ts";
import { deliveryText } from "./delegation/result-text.ts";
import { chatFor, requireChat } from "./lookup.ts";
import { afterTurn } from "./turn/run.ts";
import { startTurn } from "./turn/start.ts";

// What a person does in a conversation.

export function send(chats: Chats, id: number, message: string): Promise<RunRecord> {
  if (!message.trim()) throw invalid("message must not be blank");
  return chats.lock.run(id, () => {
    const { store } = chats.engine;
    const chat = chatFor(store, id, "send");
    const subagent = store.subagents.get(id);
    const refusal = lackOfMoney(chats.engine) ??
      (subagent ? obstacle(chats.engine, subagent) : lackOfRoom(chats.engine));
    if (refusal) throw refusal;
    const reports = store.inbox.waitingFor(chat);
    const prompt = reports.length > 0
      ? `${deliveryText(reports)}\n\nThe user says:\n\n${message}`
      : message;
    return startTurn(chats, id, prompt, () => store.inbox.carry(id, reports, false));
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
  const busy = store.chats.slotHolders().map(({ id }) => id);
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

// Telling an agent something, whatever its task or chat is doing.
import type { Body } from "../contract/operations.ts";
import type { SayEffect } from "../task/messages.ts";
import { conflict, invalid, VincentError } from "../base/errors.ts";
import { held } from "../engine/actions/allowed.ts";
import { followUp, repair } from "../engine/actions/extra-work.ts";
import { retry } from "../engine/actions/retry.ts";
import type { Engine } from "../engine/engine.ts";
import { requireTask } from "../engine/lookup.ts";
import { assertBelowCaps } from "../engine/run/spending.ts";
import { sayEffect } from "../engine/sessions/say-effect.ts";
import type { Started } from "../engine/tasks/create.ts";
import { ACT_ON_MESSAGE, latestSelection } from "../engine/tasks/rounds.ts";
import { addMessage } from "../runs/messages/record.ts";
import { revise } from "../shipping/review/revise.ts";
import type { MessageRecord } from "../store/messages.ts";
import type { Owner } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import type { TaskRecord } from "../store/task-record.ts";
import { isInTurn } from "../task/chat-states.ts";
import { decisionOf } from "../task/decision.ts";
import { holderOf } from "../task/holds.ts";
import type { Chats } from "./chats.ts";
import { chatFor, requireChat } from "./lookup.ts";
import { assertCanBegin, beginTurn } from "./talk.ts";

type Request = Body<"task_say"> & { key?: string };

interface Told {
  message: MessageRecord;
  effect: SayEffect;
  warnings?: string[];
}

export async function sayToTask(chats: Chats, id: number, request: Request): Promise<Told> {
  const { store } = chats.engine;
  assertSaysSomething(request);
  return await chats.saying.run(id, async () => {
    for (;;) {
      const task = requireTask(store, id);
      try {
        return await tell(chats, task, request);
      } catch (error) {
        // The task has moved on meanwhile, and takes the message some other way.
        const hasMoved = requireTask(store, id).decision !== task.decision;
        if (!(hasMoved && error instanceof VincentError)) throw error;
      }
    }
  });
}

async function tell(chats: Chats, task: TaskRecord, request: Request): Promise<Told> {
  const { engine, engine: { store } } = chats;
  const { id } = task;
  const owner = { task_id: id };
  const effect = sayEffect(store, task);
  let message = saidBefore(store, owner, request);
  if (message) return { message, effect: effect ?? "next_prompt" };
  if (!effect) throw refusal(task);
  if (effect === "chat") {
    return { effect, message: await sayToChat(chats, task.open_chat_id!, request) };
  }
  const alongside = () => void (message = addMessage(engine, owner, request));
  const { warnings } = await setGoing(engine, task, effect, alongside) ?? {};
  engine.live.notify(owner, request.now ?? false);
  return { message: store.messages.get(message!.id)!, effect, warnings };
}

/** Stores the message, through `alongside`, in one commit with whatever makes an agent hear it. */
async function setGoing(
  engine: Engine,
  task: TaskRecord,
  effect: Exclude<SayEffect, "chat">,
  alongside: () => void,
): Promise<Started | void> {
  const { id } = task;
  if (effect === "steer" || effect === "next_prompt") return alongside();
  assertBelowCaps({ services: engine, task });
  const prompt = ACT_ON_MESSAGE;
  const selection = latestSelection(engine.store, task);
  switch (effect) {
    case "retry":
      return void await retry(engine, id, { decision: decisionOf(task) }, { alongside });
    case "repair":
      return await repair(engine, id, { prompt, ...selection }, { alongside, thenRetry: true });
    case "revise":
      return await revise(engine, id, { prompt }, alongside);
    case "follow_up":
      return await followUp(engine, id, { prompt, ...selection }, { alongside });
  }
}

function refusal(task: TaskRecord): VincentError {
  const words = `cannot send a message to task ${task.id}`;
  const holder = holderOf(task);
  if (holder) return held(words, task, holder);
  const { state, parent_task_id: parent } = task;
  if (state !== "archived") {
    return conflict(`${words}: it is a lane, and task ${parent} will merge no more of its work`, {
      details: { state },
      hint: `Tell its parent task instead: vincent task say ${parent} TEXT`,
    });
  }
  return conflict(`${words}: it is archived`, {
    details: { state },
    hint: "Start a new task: vincent do TEXT",
  });
}

export function sayToChat(chats: Chats, id: number, request: Request): Promise<MessageRecord> {
  const { engine, engine: { store } } = chats;
  const owner = { chat_id: id };
  assertSaysSomething(request);
  return chats.lock.run(id, () => {
    const { state } = requireChat(store, id);
    const earlier = saidBefore(store, owner, request);
    if (earlier) return earlier;
    const message = store.transaction(() => {
      if (isInTurn(state)) return addMessage(engine, owner, request);
      assertCanBegin(engine, chatFor(store, id, "send"));
      chats.work.assertOpen();
      const added = addMessage(engine, owner, request);
      beginTurn(chats, id);
      return added;
    });
    engine.live.notify(owner, request.now ?? false);
    return store.messages.get(message.id)!;
  });
}

function assertSaysSomething({ text }: Request): void {
  if (!text.trim()) throw invalid("text must not be blank");
}

function saidBefore(store: Store, owner: Owner, { key, text }: Request) {
  const earlier = key ? store.messages.of(owner).find((message) => message.key === key) : undefined;
  if (!earlier || earlier.text === text) return earlier;
  throw conflict(`this Idempotency-Key was used for a different message (${earlier.id})`, {
    details: { reason: "idempotency_key_reused" },
    hint: "Use a new key for a new message.",
  });
}

import { headBytes } from "../../base/text.ts";
import type { Message } from "../../contract/messages.ts";
import type { SayEffect } from "../../task/messages.ts";
import { oneLine, paint, type Text } from "../text.ts";

/** Each ends a sentence about a message. */
export const EFFECT_WORDS: Record<SayEffect, string> = {
  steer: "goes to the agent at work",
  next_prompt: "goes to the next agent that runs",
  retry: "goes with a retry of the step",
  repair: "starts a repair, and then a retry",
  revise: "starts a revision",
  follow_up: "starts a follow-up",
  chat: "goes to the task's open chat",
};

const STATE_WORDS = { waiting: "waiting", delivered: "delivered", dropped: "not delivered" };

export function messageState({ state }: Message): string {
  return STATE_WORDS[state];
}

export function fileNames({ files }: Message): string {
  return files.map(({ name }) => name).join(", ");
}

/** A line for each message that no agent has had. */
export function undeliveredLines(messages: Message[] = []): Text[] {
  return messages.filter(({ state, text }) => state !== "delivered" && text).map((message) => [
    paint.yellow(`message ${messageState(message)}: `),
    headBytes(oneLine(message.text), 200),
  ]);
}

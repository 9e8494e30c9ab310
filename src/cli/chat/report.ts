import { chatRef } from "../../base/chat-id.ts";
import type { Chat } from "../../contract/chats/chats.ts";
import { stateInSentence } from "../../display/format.ts";
import type { Text } from "../../display/text.ts";
import { chatId } from "../input/values.ts";
import { advise, type JsonOption, printResult } from "../output/messages.ts";

export const CHAT_ID = ["<id>", "the chat, such as c7", chatId] as const;

export function stateLine(chat: Chat): Text {
  return [`chat ${chatRef(chat.id)} is now `, stateInSentence(chat)];
}

export function openingLine({ id, title, agent, branch }: Chat): string {
  return `chat ${chatRef(id)} started: ${title} (${agent}, branch ${branch})`;
}

export function printOpened(options: JsonOption, chat: Chat, ...lines: Text[]): void {
  printResult(options, chat, openingLine(chat), ...lines);
  advise(options, `Talk to it with: vincent chat send ${chatRef(chat.id)} "…"`);
}

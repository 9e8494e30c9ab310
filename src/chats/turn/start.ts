import { announceTurn, moveChat } from "../../engine/chat-transition.ts";
import { opening } from "../../runs/execute.ts";
import type { RunRecord } from "../../store/runs.ts";
import { chatFolder } from "../../workspaces/workspace.ts";
import type { Chats } from "../chats.ts";
import { chatFor } from "../lookup.ts";
import { runTurn } from "./run.ts";

/**
 * Stores a turn and sets it going, whatever slots are in use. The caller holds the chat's lock. `alongside` runs in
 * the same transaction, as does the marker's commit, so a crash leaves no process unaccounted for.
 */
export function startTurn(
  chats: Chats,
  chatId: number,
  prompt: string,
  alongside?: (turn: RunRecord) => void,
): RunRecord {
  const { store, agents } = chats.engine;
  const chat = chatFor(store, chatId, "send");
  chats.work.assertOpen();
  const turn = store.transaction(() => {
    const seq = (store.runs.latestTurn(chatId)?.attempt ?? 0) + 1;
    const turn = store.runs.insert({
      ...opening(),
      kind: "turn",
      chat_id: chatId,
      step_type: "agent",
      attempt: seq,
      rendered_prompt: prompt,
      agent: chat.agent,
      adapter: agents.adapterOf(chat.agent),
      transcript: `${chatFolder(chatId)}/${seq}.jsonl`,
    });
    alongside?.(turn);
    return announceTurn(store, moveChat(store, chat, "running"), turn);
  });
  chats.work.begin(chat, (signal) => runTurn(chats.engine, chat, turn, signal));
  return turn;
}

import type { Engine } from "../engine/engine.ts";
import { isDirty } from "./delegation/turn.ts";
import { unmake } from "./open/free.ts";
import { afterTurn } from "./turn/run.ts";

/**
 * Undoes a crash, once `recoverRuns` has ended its turns. No message is sent again: the agent may
 * have acted on it already.
 */
export async function recoverChats(engine: Engine): Promise<void> {
  const { store, log } = engine;
  for (const chat of store.chats.inTurn()) {
    const dirty = await isDirty(engine, chat);
    store.transaction(() => afterTurn(store, store.runs.latestTurn(chat.id)!, { dirty }));
    log.info("ended a turn that the last daemon left running", { chat: chat.id });
  }
  for (const chat of store.chats.halfMade()) await unmake(engine, chat);
}

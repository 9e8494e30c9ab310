import { KeyedLock } from "../base/lock.ts";
import type { Engine } from "../engine/engine.ts";
import { ChatWork } from "./work.ts";

/** What a chat's operations work with. */
export interface Chats {
  engine: Engine;
  work: ChatWork;
  /** By chat id. Keeps a turn from starting in a worktree that is being removed or handed off. */
  lock: KeyedLock<number>;
  /** By task id, so that the second of two messages sees what the first has set going. */
  saying: KeyedLock<number>;
}

export function createChats(engine: Engine): Chats {
  return { engine, work: new ChatWork(engine), lock: new KeyedLock(), saying: new KeyedLock() };
}

import type { Chats } from "../chats/chats.ts";
import type { LiveConfig } from "../config/live.ts";
import type { Engine } from "../engine/engine.ts";
import type { Backups } from "../maintenance/backup/backups.ts";
import type { OrphanCensus } from "../maintenance/gc/census.ts";
import type { UpdateWatch } from "../maintenance/update/watch.ts";
import type { Landings } from "../shipping/land/queue.ts";
import type { Triggers } from "../triggers/triggers.ts";
import type { WebSessions } from "./web/sessions.ts";

/** What handlers know of the process that they run in. */
export interface Daemon {
  engine: Engine;
  chats: Chats;
  settings: LiveConfig;
  updates: UpdateWatch;
  backups: Backups;
  orphans: OrphanCensus;
  landings: Landings;
  triggers: Triggers;
  sessions: WebSessions;
  startedAt: number;
  /** The bound `host:port`. */
  address(): string;
  /** Begins a graceful stop. */
  stop(): void;
  /** Aborts once all steps have ended, which is when event streams close. */
  drained: AbortSignal;
}

import { join } from "node:path";
import { DAY_MS } from "../base/duration.ts";
import { paths } from "../config/dirs.ts";
import { entriesIn, statOf } from "../disk/lookup.ts";
import type { Engine } from "../engine/engine.ts";
import type { Store } from "../store/store.ts";
import { hasEnded } from "../task/chat-states.ts";
import { removeFolder } from "../workspaces/remove.ts";
import { chatIdOf } from "../workspaces/workspace.ts";

/** Deletes the transcripts of tasks and chats that ended long ago. Their rows and events stay. */
export class Retention {
  #dueAt = 0;

  constructor(private readonly engine: Engine) {}

  /** Acts at the first call, and then once a day. */
  async check(now: number): Promise<void> {
    if (now < this.#dueAt) return;
    this.#dueAt = now + DAY_MS;
    const { config, dirs, store, log } = this.engine;
    await this.#dropUnusedUploads(now);
    const days = config().transcript_retention_days;
    if (days === 0) return;
    for (const { name } of await entriesIn(paths(dirs).transcripts)) {
      const endedAt = endOf(store, name);
      if (!endedAt || now - endedAt <= days * DAY_MS) continue;
      log.info("deleting old transcripts", { of: name, transcript_retention_days: days });
      await removeFolder(log, paths(dirs).transcripts, name);
    }
  }

  async #dropUnusedUploads(now: number): Promise<void> {
    const { uploads } = paths(this.engine.dirs);
    for (const { name } of await entriesIn(uploads)) {
      const made = statOf(join(uploads, name))?.mtime?.getTime() ?? now;
      if (now - made > DAY_MS) await removeFolder(this.engine.log, uploads, name);
    }
  }
}

/** When the owner of a folder of transcripts was archived, or otherwise ended for good. */
function endOf({ tasks, chats }: Store, folder: string): number | null | undefined {
  if (/^[1-9]\d*$/.test(folder)) return tasks.get(Number(folder))?.archived_at;
  const chat = chats.get(chatIdOf(folder) ?? 0);
  return chat && hasEnded(chat.state) ? chat.updated_at : undefined;
}

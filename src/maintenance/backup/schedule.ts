import { join } from "node:path";
import { messageOf } from "../../base/errors.ts";
import type { Logger } from "../../base/logger.ts";
import type { Dirs } from "../../config/dirs.ts";
import type { Config } from "../../config/settings.ts";
import type { BackupStatus } from "../../contract/maintenance/backup.ts";
import { assertFitForArchives } from "./destination.ts";
import { pruneArchives } from "./archives.ts";
import { type Attempt, backupStatus } from "./status.ts";
import { archiveName } from "./timing.ts";

interface Surroundings {
  dirs: Dirs;
  log: Logger;
  settings(): Config["backup"];
  now(): number;
  write(path: string): Promise<unknown>;
}

/** Scheduled backups. The names of the archives are its memory, so a restart shifts nothing. */
export class Schedule {
  #latest?: Attempt;

  constructor(private readonly around: Surroundings) {}

  status(): Promise<BackupStatus> {
    const { dirs, settings, now } = this.around;
    return backupStatus(dirs, settings(), { now: now(), latest: this.#latest });
  }

  /** Takes a backup if one is due. A failure goes to the status and the log. */
  async check(): Promise<void> {
    const { settings, now, log } = this.around;
    if (settings().interval === 0) return;
    const { next_due_at, dir, keep } = await this.status();
    if (next_due_at === null || Date.parse(next_due_at) > now()) return;
    const outcome = await this.#attempt(dir, keep).catch((error) => {
      log.error("scheduled backup failed", { error: messageOf(error) });
      return { error: messageOf(error) };
    });
    this.#latest = { at: now(), ...outcome };
  }

  async #attempt(dir: string, keep: number): Promise<Pick<Attempt, "pruneError">> {
    const { dirs, now, write, log } = this.around;
    await assertFitForArchives(dir, dirs);
    await Deno.mkdir(dir, { recursive: true, mode: 0o700 });
    const path = join(dir, archiveName(now()));
    await write(path);
    const pruneError = await pruneArchives(path, keep).then(() => undefined, messageOf);
    if (pruneError) log.warn(pruneError);
    return { pruneError };
  }
}

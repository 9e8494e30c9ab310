import type { Background } from "../../base/background.ts";
import { messageOf } from "../../base/errors.ts";
import { Jobs } from "../../base/jobs.ts";
import type { Orphans } from "../../contract/maintenance/gc.ts";
import { entryAt } from "../../disk/lookup.ts";
import type { Services } from "../../engine/services.ts";
import { collectGarbage, type GcOptions } from "./gc.ts";
import { findOrphans } from "./orphans.ts";

/** Counts the orphans with nobody waiting, since that lists every worktree and transcript folder. */
export class OrphanCensus implements Background {
  /** As of the daemon's start, or of the last gc or doctor's report. */
  count = 0;
  readonly #jobs = new Jobs<"count">();

  constructor(private readonly services: Services) {}

  start(): void {
    const { log } = this.services;
    this.#jobs.run("count", async () => {
      for (const { kind, path } of await findOrphans(this.services)) {
        // A worktree may have been archived meanwhile.
        if (!await entryAt(path)) continue;
        this.count++;
        log.warn("found an orphan, which `vincent gc` removes", { kind, path });
      }
    }).catch((error) => log.warn("cannot look for orphans", { error: messageOf(error) }));
  }

  async collect(options: GcOptions): Promise<Orphans> {
    await this.#jobs.idle("count");
    const found = await collectGarbage(this.services, options);
    this.count = found.orphans.filter(({ removed }) => !removed).length;
    return found;
  }

  stop(): Promise<void> {
    return this.#jobs.stop();
  }
}

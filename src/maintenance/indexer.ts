import type { Background } from "../base/background.ts";
import { messageOf } from "../base/errors.ts";
import { Jobs } from "../base/jobs.ts";
import type { Resources } from "../engine/services.ts";

/** Fills the search index after an upgrade, which would take too long for the daemon's start. */
export class Indexer implements Background {
  readonly #jobs = new Jobs<"index">();

  constructor(private readonly resources: Pick<Resources, "store" | "log">) {}

  start(): void {
    const { store, log } = this.resources;
    this.#jobs.run("index", (signal) => store.search.catchUp(signal)).catch((error) => {
      log.warn("cannot fill the search index; a search tries again", { error: messageOf(error) });
    });
  }

  stop(): Promise<void> {
    return this.#jobs.stop();
  }
}

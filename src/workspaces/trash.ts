import { basename, dirname, join } from "node:path";
import type { Background } from "../base/background.ts";
import { messageOf } from "../base/errors.ts";
import { Jobs } from "../base/jobs.ts";
import type { Logger } from "../base/logger.ts";
import type { Dirs } from "../config/dirs.ts";
import { entryAt } from "../disk/lookup.ts";
import { namesIn, removeTree } from "../disk/tree.ts";
import type { Store } from "../store/store.ts";
import { areaOf, knownRoots } from "./roots.ts";

const FOLDER = "trash";
/** Ends in a UUID. The data directory may be one that had a `trash` of its owner's. */
const OURS = /-[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

/** Deletes worktrees with nobody waiting, since one with its dependencies can take many seconds. */
export class Trash implements Background {
  readonly #jobs = new Jobs<"delete">();

  constructor(private readonly services: { store: Store; dirs: Dirs; log: Logger }) {}

  /** Deletes what the last daemon had not. */
  start(): void {
    for (const root of knownRoots(this.services)) this.#empty(root);
  }

  /** Takes away at once whatever is at `path`, in a folder of worktrees. */
  async put(path: string): Promise<void> {
    if (!await entryAt(path)) return;
    const root = dirname(areaOf(this.services, path));
    try {
      await Deno.mkdir(join(root, FOLDER), { recursive: true, mode: 0o700 });
      await Deno.rename(path, join(root, FOLDER, `${basename(path)}-${crypto.randomUUID()}`));
    } catch {
      // The disk is full, or the folder of worktrees is a link to another disk.
      return await removeTree(path);
    }
    this.#empty(root);
  }

  stop(): Promise<void> {
    return this.#jobs.stop();
  }

  #empty(root: string): void {
    this.#jobs.run("delete", async () => {
      for (const name of await namesIn(join(root, FOLDER))) {
        if (OURS.test(name)) await this.#delete(join(root, FOLDER, name));
      }
    }).catch((error) => {
      this.services.log.warn("cannot empty the trash", { root, error: messageOf(error) });
    });
  }

  /** What will not go, such as the files of a container's root, becomes an orphan that doctor shows. */
  async #delete(path: string): Promise<void> {
    await removeTree(path).catch(async (error) => {
      const orphan = join(dirname(dirname(path)), "worktrees", basename(path));
      await Deno.rename(path, orphan);
      this.services.log.warn("cannot delete a worktree", { path: orphan, error: messageOf(error) });
    });
  }
}

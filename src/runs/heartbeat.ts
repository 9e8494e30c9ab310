// When the last daemon was last alive. A pid that it had stored may have been anybody's since.
import { type Dirs, paths } from "../config/dirs.ts";
import { statOf } from "../disk/lookup.ts";

const BEAT_MS = 1_000;

/** Keeps the time of the lock file current, until disposed. That needs no room on the disk. */
export function heartbeat(dirs: Dirs): Disposable {
  const beat = () => {
    try {
      Deno.utimeSync(paths(dirs).lock, new Date(), new Date());
    } catch { /* An older time only makes recovery more careful. */ }
  };
  beat();
  const timer = setInterval(beat, BEAT_MS);
  return { [Symbol.dispose]: () => clearInterval(timer) };
}

/** To be asked before any run begins. It may be one beat later than the daemon's end. */
export function lastAlive(dirs: Dirs): number | undefined {
  const beat = statOf(paths(dirs).lock)?.mtime;
  return beat ? beat.getTime() + BEAT_MS : undefined;
}

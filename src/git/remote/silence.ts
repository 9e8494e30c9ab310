// A remote that hangs is waited for once. Fetches take turns in a repository, so without this each
// task in the queue would wait as long again.
import { formatDuration } from "../../base/duration.ts";
import { messageOf } from "../../base/errors.ts";
import { gitError } from "../errors.ts";
import { type Repo, TIMEOUTS } from "../git.ts";

/** A quicker failure costs nothing to repeat, and may be one task's alone. */
const SLOW_MS = 3_000;
/** The remote has answered, however slowly, and about one branch alone. */
const NO_SUCH_BRANCH = /couldn't find remote ref/;
/** A remote is left alone for this many times as long as it took to fail. */
const PAUSE_FACTOR = 5;

/** By repository and remote. */
const silent = new Map<string, { until: number; cause: string }>();

/** Runs `ask`, unless the remote has just been slow to fail. Then it throws at once. */
export async function unlessSilent<T>(
  repo: Repo,
  { remote, signal }: { remote: string; signal?: AbortSignal },
  ask: () => Promise<T>,
): Promise<T> {
  const key = `${repo.path}\0${remote}`;
  const [known, start] = [silent.get(key), Date.now()];
  if (known && start < known.until) {
    const left = formatDuration(Math.ceil((known.until - start) / 1000) * 1000);
    throw gitError(
      `${remote} is not asked again for ${left}, since ${known.cause}`,
      "Try again then",
    );
  }
  silent.delete(key);
  try {
    return await ask();
  } catch (error) {
    const took = Date.now() - start;
    if (took >= SLOW_MS && !signal?.aborted && !NO_SUCH_BRANCH.test(messageOf(error))) {
      // A machine that slept meanwhile makes any fetch seem long.
      const until = Date.now() + PAUSE_FACTOR * Math.min(took, TIMEOUTS.remote);
      silent.set(key, { until, cause: messageOf(error) });
    }
    throw error;
  }
}

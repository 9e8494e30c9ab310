import { MINUTE_MS } from "../base/duration.ts";
import { capture } from "../process/capture.ts";
import { which } from "../process/which.ts";

/** By the path of a git. An upgrade is noticed within a minute. */
const known = new Map<string | undefined, { until: number; answer: Promise<boolean> }>();

/** False only for a git that says it is older than 2.54, which spares asking before many a call. */
export function mayHaveConfiguredHooks(env: Record<string, string>): Promise<boolean> {
  const git = which("git", env);
  if (Date.now() >= (known.get(git)?.until ?? 0)) {
    known.set(git, { until: Date.now() + MINUTE_MS, answer: isRecent(env) });
  }
  return known.get(git)!.answer;
}

async function isRecent(env: Record<string, string>): Promise<boolean> {
  const { stdout } = await capture(["git", "version"], { env, timeoutMs: MINUTE_MS });
  const minor = /^git version 2\.(\d+)/.exec(new TextDecoder().decode(stdout))?.[1];
  return minor === undefined || Number(minor) >= 54;
}

import { MINUTE_MS } from "../base/duration.ts";
import { capture } from "../process/capture.ts";
import { which } from "../process/which.ts";
import { gitError } from "./errors.ts";

type Env = Record<string, string>;
type Version = [major: number, minor: number];

/** The first with `add --sparse`, and the one that Ubuntu 22.04 has. */
const OLDEST: Version = [2, 34];

/** By the path of a git. An upgrade is noticed within a minute. */
const known = new Map<
  string | undefined,
  { until: number; answer: Promise<Version | undefined> }
>();

/** False only for a git that says it is older than 2.54, which spares asking before many a call. */
export async function mayHaveConfiguredHooks(env: Env): Promise<boolean> {
  return !isBefore(await versionIn(env), [2, 54]);
}

export async function assertGitIsRecent(env: Env): Promise<void> {
  const version = await versionIn(env);
  if (!isBefore(version, OLDEST)) return;
  const git = which("git", env);
  // So that the next try finds an upgrade.
  known.delete(git);
  throw gitError(
    `${git} is git ${version!.join(".")}, and vincent needs ${OLDEST.join(".")} or later`,
    "Upgrade it, or put a newer git first on the PATH and restart the daemon",
  );
}

function isBefore(version: Version | undefined, [major, minor]: Version): boolean {
  return version !== undefined && (version[0] - major || version[1] - minor) < 0;
}

function versionIn(env: Env): Promise<Version | undefined> {
  const git = which("git", env);
  if (Date.now() >= (known.get(git)?.until ?? 0)) {
    known.set(git, { until: Date.now() + MINUTE_MS, answer: ask(env) });
  }
  return known.get(git)!.answer;
}

async function ask(env: Env): Promise<Version | undefined> {
  const { stdout } = await capture(["git", "version"], { env, timeoutMs: MINUTE_MS });
  const [, major, minor] = /^git version (\d+)\.(\d+)/.exec(new TextDecoder().decode(stdout)) ?? [];
  return major ? [Number(major), Number(minor)] : undefined;
}

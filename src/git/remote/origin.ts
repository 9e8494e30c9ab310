import { messageOf } from "../../base/errors.ts";
import { type Repo, TIMEOUTS } from "../git.ts";
import { branchRef } from "../refs.ts";

export const ORIGIN = "origin";
const TRACKING = `refs/remotes/${ORIGIN}/`;

interface PushFailure {
  reason: "push_rejected" | "push_no_credential" | "push_failed";
  message: string;
  hint: string;
}

/** The first that fits git's words decides. */
const PUSH_COMPLAINTS: [words: RegExp, reason: PushFailure["reason"], hint: string][] = [
  [
    /\[(remote )?rejected\]/,
    "push_rejected",
    "vincent never forces a push. Fix what git reports, then try again.",
  ],
  [
    /authentication failed|could not read (username|password)|permission denied \(|invalid username/i,
    "push_no_credential",
    "Let git log in without a prompt, for example with `gh auth setup-git`.",
  ],
  [
    /returned error: 403|permission to \S+ denied/i,
    "push_no_credential",
    "Git's login may not push there. Give that account or token write access, or push to a fork.",
  ],
];

export function trackingRef(branch: string): string {
  return TRACKING + branch;
}

/** As it is written, before any `insteadOf`. */
export async function originUrl(repo: Repo): Promise<string | undefined> {
  return (await repo.ask(["config", "--get-all", `remote.${ORIGIN}.url`]))?.split("\n")[0];
}

/** The branches that origin is known to have. A single-branch clone knows only from its settings. */
export async function pushedBranches(repo: Repo): Promise<Set<string>> {
  const { lines } = await repo.must(["for-each-ref", "--format=%(refname)", TRACKING]);
  const settings = await repo.ask(["config", "--get-regexp", "^branch\\..*\\.remote$"]) ?? "";
  const following = settings.matchAll(new RegExp(`^branch\\.(.+)\\.remote ${ORIGIN}$`, "gm"));
  return new Set([
    ...lines.map((ref) => ref.slice(TRACKING.length)),
    ...following.map((m) => m[1]!),
  ]);
}

/** Pushes `commit` as `branch`, which may have moved on since. Never forced. */
export async function pushBranch(
  repo: Repo,
  branch: string,
  commit: string,
): Promise<PushFailure | undefined> {
  const ref = branchRef(branch);
  const args = ["push", "--no-follow-tags", "--", ORIGIN, `${commit}:${ref}`];
  try {
    // All that is on stdout is what a pre-push hook prints, which may be a whole test run.
    const options = { timeoutMs: TIMEOUTS.worktree, onStdout() {} };
    const { code, complaint } = await repo.run(args, options);
    if (code !== 0) return pushFailure(complaint);
    // As with `--set-upstream`, which needs a branch to push, a locked config fails no push.
    await repo.run(["config", `branch.${branch}.remote`, ORIGIN]);
    await repo.run(["config", `branch.${branch}.merge`, ref]);
  } catch (error) {
    return pushFailure(messageOf(error));
  }
}

function pushFailure(message: string): PushFailure {
  const [, reason = "push_failed", hint = "Fix what git reports, then try again."] =
    PUSH_COMPLAINTS.find(([words]) => words.test(message)) ?? [];
  return { reason, message, hint };
}

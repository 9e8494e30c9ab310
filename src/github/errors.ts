/** Each reason with its words and its fix. What GitHub or gh said goes to the log alone. */
const REASONS = {
  disabled: ["GitHub is switched off", "Switch it on: vincent config set github.enabled true"],
  not_github: [
    "the project's origin is not a repository on github.com",
    "See it with `git remote -v`. An SSH alias does not count.",
  ],
  no_credential: [
    "the daemon has no GitHub credential",
    "Run `gh auth login`, or start the daemon with GITHUB_TOKEN set.",
  ],
  unauthorized: ["GitHub rejected the credential", "Run `gh auth login`, or renew the token."],
  forbidden: ["the credential may not read this", "Give it access to the repository."],
  no_write_scope: ["the credential may not make this change", "Give it write access."],
  rate_limited: ["GitHub's rate limit is used up", "Try again later."],
  not_found: [
    "GitHub has no such item",
    "Check the number, and that the credential can see the repository.",
  ],
  bad_request: ["GitHub refused the request", "GitHub's own message is in: vincent daemon logs"],
  pull_exists: [
    "the branch already has a pull request",
    "Link it: vincent github pr link NUMBER --task ID",
  ],
  head_changed: ["the pull request's head has moved", "Review the new commits, then merge those."],
  not_mergeable: ["the pull request cannot be merged", "Its page on GitHub says what is missing."],
  branch_behind: ["the pull request's branch is behind its base", "Update the branch first."],
  checks_running: ["a check is still running", "Merge once it has finished."],
  timeout: ["GitHub did not answer in time", "A change may still have been made; look first."],
  bad_response: ["GitHub's answer could not be read", "Details are in: vincent daemon logs"],
  unreachable: ["the call to GitHub failed", "Details are in: vincent daemon logs"],
} as const;

export type GitHubReason = keyof typeof REASONS;

interface Particulars {
  message?: string;
  hint?: string;
  /** The other side's own words. */
  detail?: string;
  /** When a rate limit lifts, in epoch milliseconds. */
  retryAt?: number;
}

export class GitHubError extends Error {
  override name = "GitHubError";
  readonly hint: string;
  readonly detail?: string;
  readonly retryAt?: number;

  constructor(readonly reason: GitHubReason, particulars: Particulars = {}) {
    const [message, hint] = REASONS[reason];
    super(particulars.message ?? message);
    this.hint = particulars.hint ?? hint;
    this.detail = particulars.detail;
    this.retryAt = particulars.retryAt;
  }

  /** Whether the same call may well succeed later, with nothing fixed. */
  get isTransient(): boolean {
    return ["rate_limited", "timeout", "unreachable"].includes(this.reason);
  }
}

/** For where GitHub's trouble is an answer like any other. */
export async function orTrouble<T>(work: () => Promise<T>): Promise<T | GitHubError> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof GitHubError) return error;
    throw error;
  }
}

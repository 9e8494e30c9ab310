import type { CheckRun, Issue, MergeMethod, Pull } from "../contract/github/github.ts";

/** The newest created, or all that were updated at or after `since` (epoch milliseconds). */
export type Listing = { state: "open" | "closed" | "all"; limit: number } | { since: number };

/** What decides whether a pull request can be merged. */
export interface Standing {
  pull: Pull;
  /** GitHub's word, in lower case. */
  mergeState: string;
  /** The newest run of each check. */
  runs: CheckRun[];
  /** There may be more checks, which the credential may not read. */
  incomplete?: boolean;
}

export interface NewPull {
  base: string;
  head: string;
  title: string;
  body: string;
  draft: boolean;
}

/** One repository on GitHub, the same through either transport. Calls throw `GitHubError`. */
export interface Remote {
  readonly repo: string;
  readonly via: "gh" | "token";
  issues(listing: Listing): Promise<Issue[]>;
  pulls(listing: Listing): Promise<Pull[]>;
  issue(number: number): Promise<Issue>;
  pull(number: number): Promise<Pull>;
  standing(number: number): Promise<Standing>;
  create(pull: NewPull): Promise<{ number: number; url: string }>;
  merge(number: number, method: MergeMethod, headSha: string): Promise<void>;
  setState(number: number, state: Pull["state"]): Promise<void>;
  markReady(number: number): Promise<void>;
  /** Gives the comment's URL. */
  comment(number: number, body: string): Promise<string>;
  rerun(runId: number): Promise<void>;
}

/** The same failure has different reasons in different kinds of call. */
export type CallKind = "read" | "write" | "create" | "merge";

/** Makes one call in its turn. `signal` aborts when the operation's time is up. */
export type Send = <T>(call: (signal: AbortSignal) => Promise<T>) => Promise<T>;

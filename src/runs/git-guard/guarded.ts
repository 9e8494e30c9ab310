// What the git on an agent's PATH is told to protect.

export const GUARD_VARIABLE = "VINCENT_GIT_GUARD";

export interface Guarded {
  repos: GuardedRepo[];
  /** The files of the user's global settings. */
  settings: string[];
  /** When the run began, in seconds. */
  since: number;
}

export interface GuardedRepo {
  /** The directory that all its worktrees share. */
  commonDir: string;
  /** The agent's own. */
  worktree: string;
  branch: string;
  /** Outside its own, the worktrees in these folders are the user's or other agents'. */
  others: string[];
  /** When its task or chat was made, in seconds. An older branch is not the agent's. */
  begun: number;
  /** The branches that only a landing may move. */
  bases: string[];
}

/** The files that `git config --global` may write in this environment. */
export function globalSettings(env: Record<string, string | undefined>): string[] {
  const home = env.HOME ?? env.USERPROFILE;
  if (env.GIT_CONFIG_GLOBAL) return [env.GIT_CONFIG_GLOBAL];
  return [`${home}/.gitconfig`, `${env.XDG_CONFIG_HOME || `${home}/.config`}/git/config`];
}

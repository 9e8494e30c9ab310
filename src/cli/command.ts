import type { Command } from "commander";

export const EXIT = {
  ok: 0,
  refused: 1,
  noDaemon: 2,
  needsPerson: 3,
  aborted: 4,
  timeout: 5,
  interrupted: 130,
} as const;

/** What a command may give up. Reading files and the environment is how any of them starts. */
export const POWERS = ["net", "write", "run", "sys"] as const;
type Power = typeof POWERS[number];

/** One word of the command line: a command, a group of commands, or both. */
export interface CliCommand {
  summary: string;
  /** Shown under the summary in the command's own help. */
  details?: string;
  aliases?: string[];
  /** Only a hook calls it, so no help or completion lists it. */
  hidden?: boolean;
  /** By the first subcommand under each, the headings that divide its help. */
  headings?: Record<string, string>;
  /** Words that people try for a subcommand, each with what to type instead. */
  guesses?: Record<string, string>;
  /** Every other power is revoked before it runs. Default: `net`, to reach the daemon. */
  needs?: readonly Power[];
  /** It acts without the daemon, which could otherwise refuse it to an agent. */
  personOnly?: boolean;
  /** Adds its arguments and options. */
  declare?(command: Command): Command;
  /** Receives the arguments (a text as one string), then the options. No result means success. */
  run?(...args: never[]): Promise<number | void> | number | void;
  /** Loaded only when named, or listed in the help. */
  subcommands?: Record<string, CliCommand | (() => Promise<{ default: CliCommand }>)>;
}

export function keepOnly(needs: readonly Power[]): void {
  for (const name of POWERS) if (!needs.includes(name)) Deno.permissions.revokeSync({ name });
}

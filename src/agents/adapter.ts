/** All that vincent needs to know of an agent CLI. An adapter starts no process itself. */

import { KIB } from "../base/text.ts";
import type { AgentEvent, Spend } from "../contract/records.ts";
import type { Answer, InputRequest } from "../task/input.ts";
import type { Capabilities } from "../workflow/catalog.ts";
import type { Verdict } from "../workflow/model.ts";
import type { AgentFailure, AgentRequest, Steer } from "./run-types.ts";
import type { SessionFile } from "./session-file.ts";
import type { Json } from "./stream/json.ts";

export interface Adapter extends Capabilities {
  name: string;
  /** The program looked up on `PATH`, if it is not called `name`. */
  program?: string;
  /** Its result alone decides whether a run succeeded. */
  ignoresExitCode?: boolean;
  /** Tells a user who is logged out what to do. */
  loginHint?: string;
  /** Absent if the agent has no MCP. */
  mcp?: McpSupport;
  probes: Probes;
  args(turn: Turn): string[];
  /** Variables that it needs besides the run's. */
  env?(turn: Turn): Record<string, string>;
  /** The command with which a person opens a session, if there is one. */
  interactive?(command: readonly string[], session: string): string[] | undefined;
  /** For a CLI that takes messages mid-run, and may have done so while no daemon listened. */
  sessionFile?(session: string, env: Record<string, string>): SessionFile;
  /** `turn` is absent when a stored transcript is read. */
  reader(turn?: Turn): Reader;
  /**
   * Our side of a two-way exchange: sends the prompt, and returns a listener for the agent's
   * messages. Without it the prompt is all of stdin.
   */
  converse?(turn: Turn, channel: Channel): (message: Json) => void;
}

export interface McpSupport {
  /** What must be in the worktree while the agent runs, if arguments cannot wire it. */
  files?(run: Wiring): McpFile[];
}

export type Wiring = Pick<AgentRequest, "restricted" | "fork" | "env">;

export interface McpFile {
  /** One level below the worktree, and the same for all of an agent's files. */
  directory: string;
  name: string;
  /** Given the text that it displaces. */
  content(present: string): string | Promise<string>;
  /** The steps of a parallel group share the first one's file, unless a later one's prevails. */
  prevails?: boolean;
}

export interface Turn extends AgentRequest {
  /** Known only of an agent whose abilities depend on it. */
  version?: string;
  /** Whether this version of the agent can ask a person. */
  input: Verdict;
  /** An administrator chooses the CLI's MCP servers, and it refuses any say in that. */
  mcpIsManaged?: boolean;
}

/** Follows one stream of stdout lines. */
export interface Reader {
  /**
   * The events of a line; `message` is its JSON, or empty. Undefined leaves the line raw, while an
   * empty list says that it is part of an event to come.
   */
  read(message: Json, line: string): AgentEvent[] | undefined;
  /** Gives up text held back while its block was still growing. */
  flush?(): AgentEvent[];
  /** Events that only the end of the stream can give. */
  end?(): AgentEvent[];
  /** The agent has given its final result and has nothing left to do but exit. */
  readonly finished: boolean;
  /** It has given a result, and only waits for commands that it left in the background. */
  readonly awaitsShells?: boolean;
  /** Whether a line is left out of the transcript, as a piece of one that is to come whole. */
  isFragment?(message: Json): boolean;
  report(): Report;
  /** Why the run failed, from the CLI's own errors and never from what the model wrote. */
  diagnose?(stderr: string, now: number): Diagnosis | undefined;
}

export const RESULT_TEXT_LIMIT = 256 * KIB;

export interface Report {
  /** The last result; it has `error` if it was one. */
  result?: { text: string; error?: string };
  spend: Spend;
  sessionId?: string;
}

export type Diagnosis =
  | { cause: "usage_limit"; resetsAt?: number }
  | { cause: "budget_spent" }
  | { cause: "outage" }
  | { cause: "logged_out" }
  | { cause: "session_lost" }
  | { cause: "mcp_managed" }
  | { cause: "other"; message: string; hint: string };

/** `unattended` is what to tell the agent when the step may not wait for a person. */
export type Reply = Answer | { unattended: string };

export interface Channel {
  /** Aborts when the run is to be ended, or its process has exited. */
  readonly signal: AbortSignal;
  send(text: string): void;
  /** Closes stdin, as the final result does anyway, unless a message has yet to be heard. */
  close(): void;
  /**
   * Sets what to send when the run is cut short. The agent then has a moment to give its result,
   * and with it what it spent, which a signal alone would lose.
   */
  interruptWith(text: string): void;
  /** Sets how to send a message while the agent works. Each must then be told of to `heard`. */
  steerWith(encode: (message: Steer) => string): void;
  /** Says that the session holds that message or, with no id, the prompt. */
  heard(id?: number): void;
  /** Sets what to send, once, when the agent has long waited for its background commands. */
  remindWith(text: string): void;
  /** Undefined if the request was withdrawn or the run is over. */
  ask(request: InputRequest, withdrawn: AbortSignal): Promise<Reply | undefined>;
  /** Ends the process and fails the run. */
  abandon(failure: Omit<AgentFailure, "kind">): void;
}

/** Questions for the installed program. Each may throw, with a message for the user. */
export interface Probes {
  /** Throws if the program does not work. */
  identify(program: Program): Promise<Identity>;
  catalog?(program: Program, identity: Identity): Promise<Offer>;
  loggedIn?(program: Program): Promise<boolean | undefined>;
  quota?(program: Program, identity: Identity): Promise<QuotaWindow[]>;
}

export interface Identity {
  version?: string;
  /** How the program introduced itself. */
  banner?: string;
  /** The versions of this program that vincent is tested with. */
  tested?: readonly string[];
  resume?: boolean;
}

export interface Offer {
  models: string[];
  efforts: string[];
}

export interface QuotaWindow {
  name: string;
  used_percent: number;
  window: string;
  resetsAt?: number;
}

/** The agent's executable, as a probe may use it. Both calls throw on a timeout. */
export interface Program {
  /** `output` is stdout, then stderr. */
  run(args: readonly string[]): Promise<{ code: number; stdout: string; output: string }>;
  /** Sends JSON lines, and returns the message that has the last one's `id`. */
  call(args: readonly string[], messages: readonly Json[]): Promise<Json>;
}

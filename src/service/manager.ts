import { conflict, type VincentError } from "../base/errors.ts";
import { type Answer, ask } from "../process/ask.ts";
import type { Registration } from "./definitions.ts";

/** Stopping a daemon takes up to 30 s, and a manager's command waits for that. */
const TIMEOUT_MS = 120_000;

export const HELD_ELSEWHERE = "a daemon is already running outside the service, which takes " +
  "over once you stop that one: vincent daemon stop";

/** The keys are those of `service status --json`. */
export interface ServiceStatus {
  Installed: boolean;
  Running: boolean;
  Name: string;
  /** Where the definition is. */
  Unit: string;
  /** What kind of registration it is. */
  Detail: string;
}

/** The user's side of one system's service manager. Each call can be repeated. */
export interface ServiceManager {
  install(registration: Registration): Promise<void>;
  start(): Promise<void>;
  status(): Promise<ServiceStatus>;
  uninstall(): Promise<void>;
}

/** What a manager works with. */
export interface Session {
  home: string;
  uid: number | null;
  /** The manager's programs are looked up on its `PATH`. */
  env: Record<string, string>;
  daemon: { isRunning(): boolean; stop(): Promise<unknown> };
  warn(message: string): void;
}

/** One of a manager's programs, with any arguments that it always takes. */
export class Tool {
  constructor(
    private readonly session: Session,
    private readonly argv: string[],
    private readonly advise: (complaint: string) => string | undefined = () => undefined,
  ) {}

  try(...args: string[]): Promise<Answer> {
    return ask([...this.argv, ...args], { env: this.session.env, timeoutMs: TIMEOUT_MS });
  }

  async must(...args: string[]): Promise<void> {
    const answer = await this.try(...args);
    if (!answer.ok) throw this.#failure(args, answer.complaint);
  }

  #failure(args: string[], complaint: string): VincentError {
    return conflict(`\`${[...this.argv, ...args].join(" ")}\` failed: ${complaint}`, {
      hint: this.advise(complaint),
    });
  }
}

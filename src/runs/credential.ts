import type { SandboxSettings } from "../workflow/sandbox.ts";
import { randomBytes } from "node:crypto";
import type { RunRecord } from "../store/runs.ts";

/** The agent of a live run, as the maker of requests. */
export interface Caller {
  run: RunRecord;
  projectId: number;
  restricted: boolean;
  /** It runs in a container. */
  contained: boolean;
  /** What was asked for it, whether or not the machine has one. */
  sandbox: SandboxSettings;
  /** Excuses the agent's silence, until disposed, while it waits for a tool. */
  waiting(): Disposable;
}

/** What lets an agent call the daemon, with an agent's rights. It is only a secret in memory. */
export interface Credential {
  caller: Caller;
  /** The run's id, a dot, and the secret. */
  token: string;
  /** Whether it also opens the run's MCP endpoint. */
  hasTools: boolean;
  /** Aborts when the agent has ended. */
  closed: AbortSignal;
}

/** Gives `holder` a credential, which lasts as long as `stack`. */
export function issueCredential(
  holder: { credential?: Credential },
  caller: Caller,
  stack: AsyncDisposableStack,
): Credential {
  const token = `${caller.run.id}.${randomBytes(32).toString("base64url")}`;
  const closing = new AbortController();
  stack.defer(() => {
    holder.credential = undefined;
    closing.abort();
  });
  return holder.credential = { caller, token, hasTools: false, closed: closing.signal };
}

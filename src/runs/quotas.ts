import { timestamp } from "../base/time.ts";
import type { Quota } from "../contract/agents.ts";
import type { Config } from "../config/settings.ts";
import type { Store } from "../store/store.ts";
import type { UsageLimit } from "../store/usage-limits.ts";

const UNKNOWN_RESET = "0001-01-01T00:00:00Z";

/** What an agent says of its own quota. */
interface Reading {
  source: string;
  windows: { name: string; used_percent: number; window: string; resetsAt?: number }[];
}

/** Each agent's quota. Only a limit that stopped a run holds tasks; readings are for display. */
export class Quotas {
  readonly #readings = new Map<string, Reading & { at: number }>();

  constructor(private readonly store: Store, private readonly config: () => Config) {}

  /** The time until which tasks wait instead of starting this agent, if they do. */
  heldUntil(agent: string): number | undefined {
    const at = this.resumesAt(agent);
    return at && at > Date.now() ? at : undefined;
  }

  /** When a task that has met the agent's limit goes on, which may have passed. Undefined to block. */
  resumesAt(agent: string): number | undefined {
    const { resets_at = Date.now(), reported = true } = this.store.usageLimits.get(agent) ?? {};
    const mode = this.config().usage_limit_auto_continue;
    return mode === "always" || (mode === "reported_only" && reported) ? resets_at : undefined;
  }

  /** A run stopped at the agent's limit. Gives the reset, named or estimated. */
  hitLimit(agent: string, namedReset?: number): number {
    const now = Date.now();
    const reported = namedReset !== undefined && namedReset > now;
    const resets_at = reported ? namedReset : now + this.config().usage_limit_recheck_interval;
    this.#change(agent, () => {
      this.store.usageLimits.save(agent, { observed_at: now, resets_at, reported });
    });
    return resets_at;
  }

  succeeded(agent: string): void {
    if (!this.store.usageLimits.get(agent)) return;
    this.#change(agent, () => this.store.usageLimits.clear(agent));
  }

  report(agent: string, reading: Reading): void {
    this.#change(agent, () => this.#readings.set(agent, { ...reading, at: Date.now() }));
  }

  describe(agent: string): Quota | null {
    const reading = this.#readings.get(agent);
    if (reading?.windows.length) return fromReading(reading, reading.at);
    const limit = this.store.usageLimits.get(agent);
    return limit ? fromLimit(limit) : null;
  }

  #change(agent: string, apply: () => void): void {
    this.store.transaction(() => {
      const before = this.describe(agent);
      apply();
      const now = this.describe(agent);
      if (essence(before) === essence(now)) return;
      this.store.events.append("agent.quota_changed", {
        agent,
        spent: now?.spent ?? false,
        resets_at: now?.resets_at && now.resets_at !== UNKNOWN_RESET ? now.resets_at : null,
        source: now?.source ?? "observed",
      });
    });
  }
}

function essence(quota: Quota | null): string {
  return JSON.stringify(quota && { ...quota, observed_at: undefined });
}

function fromLimit(limit: UsageLimit): Quota {
  return {
    spent: limit.resets_at > Date.now(),
    used_percent: null,
    window: null,
    observed_at: timestamp(limit.observed_at),
    resets_at: timestamp(limit.resets_at),
    resets_at_reported: limit.reported,
    source: "observed",
    windows: [],
  };
}

function fromReading(reading: Reading, at: number): Quota {
  const windows = reading.windows.map(({ resetsAt, ...window }) => ({
    ...window,
    resets_at: resetsAt === undefined ? UNKNOWN_RESET : timestamp(resetsAt),
    resets_at_reported: resetsAt !== undefined,
  }));
  const { name: _, ...fullest } = windows.reduce((a, b) => b.used_percent > a.used_percent ? b : a);
  const spent = reading.windows.some(({ used_percent, resetsAt = Infinity }) =>
    used_percent >= 100 && resetsAt > Date.now()
  );
  return { ...fullest, spent, observed_at: timestamp(at), source: reading.source, windows };
}

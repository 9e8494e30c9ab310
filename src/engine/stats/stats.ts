import { timestamp } from "../../base/time.ts";
import { nextTurn } from "../../base/timer.ts";
import type { Query } from "../../contract/operations.ts";
import type { Grouping, Stats } from "../../contract/stats.ts";
import type { PastAttempt } from "../../store/history.ts";
import type { Store } from "../../store/store.ts";
import { requireProject } from "../lookup.ts";
import { dayOf, periodsBetween, startOf } from "./calendar.ts";
import { Tally } from "./tally.ts";

const DEFAULT_DAYS = 30;

export async function compileStats(store: Store, query: Query<"stats">): Promise<Stats> {
  const { by = "agent", tz = "UTC", project_id } = query;
  if (project_id !== undefined) requireProject(store, project_id);
  const now = Date.now();
  const monthAgo = startOf(dayOf(now, tz).subtract({ days: DEFAULT_DAYS - 1 }), tz);
  const since = query.since ? Date.parse(query.since) : monthAgo;
  // Asking for all time should not chart the decades before the first task.
  const from = Math.max(since, Math.min(store.history.firstAttemptAt() ?? now, monthAgo));
  const { unit, periods } = periodsBetween(from, now, tz);

  const book = new Book(by);
  let period = 0;
  for (const page of store.history.attempts(since, project_id)) {
    for (const attempt of page) {
      while (period < periods.length - 1 && attempt.started_at >= periods[period]!.endsAt) period++;
      if (periods[period]) book.enter(attempt, periods[period]!.name);
    }
    // A long history must not keep other requests waiting.
    await nextTurn();
  }
  return {
    since: timestamp(since),
    by,
    unit,
    periods: periods.map(({ name }) => name),
    ...book.summary(),
    failures: store.history.failures(since, project_id),
    picks: store.picks.tally(by, since, project_id),
    chats: store.history.turnTotals("chat", since, project_id),
    subagents: store.history.turnTotals("subagent", since, project_id),
  };
}

/** A total, and its share in each period. */
class Account {
  readonly #total = new Tally();
  readonly #series = new Map<string, Tally>();

  add(attempt: PastAttempt, period: string): void {
    this.#total.add(attempt);
    this.#series.getOrInsertComputed(period, () => new Tally()).add(attempt);
  }

  summary(): Pick<Stats, "total" | "series"> {
    const series = [...this.#series].map(([period, tally]) => ({ period, ...tally.figures() }));
    return { total: this.#total.figures(), series };
  }
}

class Book {
  readonly #all = new Account();
  readonly #groups = new Map<string, Account>();

  constructor(private readonly by: Grouping) {}

  enter(attempt: PastAttempt, period: string): void {
    const group = this.#groups.getOrInsertComputed(attempt[this.by] ?? "", () => new Account());
    for (const account of [this.#all, group]) account.add(attempt, period);
  }

  summary(): Pick<Stats, "total" | "series" | "groups"> {
    const groups = [...this.#groups].map(([name, account]) => ({ name, ...account.summary() }));
    groups.sort((a, b) =>
      (b.total.cost_usd ?? 0) - (a.total.cost_usd ?? 0) || b.total.attempts - a.total.attempts ||
      a.name.localeCompare(b.name)
    );
    return { ...this.#all.summary(), groups };
  }
}

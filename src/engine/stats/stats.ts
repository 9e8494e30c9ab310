import { timestamp } from "../../base/time.ts";
import { nextTurn } from "../../base/timer.ts";
import type { Query } from "../../contract/operations.ts";
import type { Grouping, Stats } from "../../contract/stats.ts";
import type { PastRun } from "../../store/history.ts";
import type { Store } from "../../store/store.ts";
import { requireProject } from "../lookup.ts";
import { dayOf, periodsBetween } from "./calendar.ts";
import { DEFAULT_DAYS, rangeOf, startOfLast } from "./range.ts";
import { Tally } from "./tally.ts";

export async function compileStats(store: Store, query: Query<"stats">): Promise<Stats> {
  const { by = "agent", tz = "UTC", project_id } = query;
  if (project_id !== undefined) requireProject(store, project_id);
  const now = Date.now();
  const { since, until } = rangeOf(query, now, tz);
  const scope = { since, until: until ?? Number.MAX_SAFE_INTEGER, project_id };
  const to = Math.min(now, scope.until - 1);
  // Asking for all time should not chart the decades before the first run.
  const monthBefore = startOfLast(DEFAULT_DAYS, dayOf(to, tz), tz);
  const from = Math.max(since, Math.min(store.history.firstRunAt() ?? to, monthBefore));
  const { unit, periods } = periodsBetween(from, Math.max(from, to), tz);

  const all = new Account();
  const groups = new Map<string, Account>();
  let period = 0;
  for (const page of store.history.runs(scope)) {
    for (const run of page) {
      while (period < periods.length - 1 && run.started_at >= periods[period]!.endsAt) period++;
      const group = groups.getOrInsertComputed(groupOf(run, by), () => new Account());
      for (const account of [all, group]) account.add(run, periods[period]!.name);
    }
    // A long history must not keep other requests waiting.
    await nextTurn();
  }
  return {
    since: timestamp(since),
    until: until === undefined ? null : timestamp(until),
    by,
    unit,
    periods: periods.map(({ name }) => name),
    ...all.summary(),
    groups: [...groups].map(([name, group]) => ({ name, ...group.summary() })).sort(dearestFirst),
    failures: store.history.failures(scope),
    // The tries of a group are all in one project.
    picks: store.picks.tally(by === "project" ? "agent" : by, scope),
    chats: all.total.endedTurns("chat"),
    subagents: all.total.endedTurns("subagent"),
  };
}

function groupOf(run: PastRun, by: Grouping): string {
  const name = run[by] ?? "";
  // A lane that is written out in a workflow is called `WORKFLOW/STEP/LANE`.
  return by === "workflow" ? name.split("/")[0]! : name;
}

/** A total, and its share in each period. */
class Account {
  readonly total = new Tally();
  readonly #series = new Map<string, Tally>();

  add(run: PastRun, period: string): void {
    this.total.add(run);
    this.#series.getOrInsertComputed(period, () => new Tally()).add(run);
  }

  summary(): Pick<Stats, "total" | "series"> {
    const series = [...this.#series].map(([period, tally]) => ({ period, ...tally.figures() }));
    return { total: this.total.figures(), series };
  }
}

function dearestFirst(a: Stats["groups"][number], b: Stats["groups"][number]): number {
  const [x, y] = [a.total.spend, b.total.spend];
  return (y.cost_usd ?? 0) - (x.cost_usd ?? 0) || y.runs - x.runs || a.name.localeCompare(b.name);
}

// Which caps an agent's run is under, and how much of each is left.
import type { Config } from "../../config/settings.ts";
import type { Owner } from "../../store/runs.ts";
import type { Account } from "../../store/spend.ts";
import type { Store } from "../../store/store.ts";
import type { CapReason } from "../../task/reasons.ts";

/** Sums of binary fractions are inexact: 0.1 + 0.2 must count as 0.3. */
const DUST = 1e-9;

export interface Books {
  store: Store;
  config(): Config;
}

export interface Cap {
  reason: CapReason;
  /** The subject of a sentence about it, with its verb: "The task has". */
  who: string;
  spent: number;
  limit: number;
}

/** The lower of the caps that are set; 0 and null are off. */
export function lowestCap(...caps: (number | null | undefined)[]): number | null {
  const set = caps.filter((cap): cap is number => !!cap);
  return set.length > 0 ? Math.min(...set) : null;
}

/** What the owner's runs are charged to. A chat that is no subagent counts only toward the day. */
export function accountsOf(store: Store, owner: Owner): Account[] {
  return [
    ...payersOf(store, owner).flatMap(({ id, root }) => [`task:${id}`, `tree:${root}`] as const),
    ...isSubagent(store, owner) ? [`subagent:${owner.chat_id!}` as const] : [],
  ];
}

/** The caps that are set, with the day's last: it is the only one that lifts by itself. */
export function capsOn(books: Books, owner: Owner): Cap[] {
  const { store } = books;
  return [
    ...payersOf(store, owner).flatMap((payer) => capsOfTask(books, payer, owner)),
    ...isSubagent(store, owner)
      ? capsOfAccount(books, `subagent:${owner.chat_id!}`, "The subagent")
      : [],
    ...books.config().max_daily_cost_usd ? [dailyCap(books)] : [],
  ];
}

/** Its `limit` is 0 if it is not set. */
export function dailyCap({ store, config }: Books): Cap {
  const spent = store.spend.costSince(today().epochMilliseconds);
  const limit = config().max_daily_cost_usd;
  return { reason: "daily_cost_limit", who: "Today's agents have", spent, limit };
}

/** The day's cap, if it is set and nothing is left of it. */
export function spentDay(books: Books): Cap | undefined {
  return capsOn(books, {}).find(isReached);
}

export function nextDayAt(): number {
  return today().add({ days: 1 }).startOfDay().epochMilliseconds;
}

/** Nothing is left, so no agent may start. */
export function isReached({ spent, limit }: Cap): boolean {
  return spent > limit - DUST;
}

export function isExceeded({ spent, limit }: Cap): boolean {
  return spent > limit + DUST;
}

/** The cap with the fewest dollars left, and those, rounded up so that spending them reaches it. */
export function tightest(caps: readonly Cap[]): { cap: Cap; leftUsd: number } | undefined {
  const left = ({ limit, spent }: Cap) => limit - spent;
  const [cap] = caps.filter(({ reason }) => reason !== "token_limit")
    .sort((a, b) => left(a) - left(b));
  return cap && { cap, leftUsd: Math.max(1, Math.ceil((left(cap) - DUST / 2) * 1e6)) / 1e6 };
}

export function describeCap(cap: Cap): string {
  const { who, spent, limit } = cap;
  const standing = isExceeded(cap) ? "over" : "all of";
  if (cap.reason === "token_limit") {
    return `${who} used ${spent} tokens, ${standing} the cap of ${limit} (max_task_tokens).`;
  }
  const setting = cap.reason === "daily_cost_limit" ? " (max_daily_cost_usd)" : "";
  return `${who} spent $${spent.toFixed(4)}, ${standing} the cap of $${limit}${setting}.`;
}

/** A task whose caps a run counts toward. It may have been deleted. */
interface Payer {
  id: number;
  root: number;
  ownCap?: number | null;
}

function payersOf(store: Store, { task_id }: Owner): Payer[] {
  if (!task_id) return [];
  return [task_id, ...store.tasks.get(task_id)?.charged_to ?? []].map((id) => {
    const task = store.tasks.get(id);
    return { id, root: task ? store.tasks.rootOf(task) : id, ownCap: task?.max_task_cost_usd };
  });
}

function isSubagent(store: Store, { chat_id }: Owner): boolean {
  return !!chat_id && !!store.subagents.get(chat_id);
}

function capsOfTask(books: Books, { id, root, ownCap }: Payer, owner: Owner): Cap[] {
  const name = id === owner.task_id ? "The task" : `Task ${id}`;
  const own = capsOfAccount(books, `task:${id}`, name, ownCap);
  const limit = books.config().max_tree_cost_usd;
  if (!limit) return own;
  const spent = books.store.spend.balance(`tree:${root}`).cost_usd;
  const who = `Task ${root} and its lanes have`;
  return [...own, { reason: "tree_cost_limit", who, spent, limit }];
}

function capsOfAccount(books: Books, account: Account, name: string, own?: number | null): Cap[] {
  const { max_task_cost_usd, max_task_tokens } = books.config();
  const dollars = lowestCap(max_task_cost_usd, own) ?? 0;
  if (!dollars && !max_task_tokens) return [];
  const { cost_usd, tokens, tasks } = books.store.spend.balance(account);
  const who = tasks > 1 ? `${name} and the tasks that its agents started have` : `${name} has`;
  const caps: Cap[] = [
    { reason: "cost_limit", who, spent: cost_usd, limit: dollars },
    { reason: "token_limit", who, spent: tokens, limit: max_task_tokens },
  ];
  return caps.filter(({ limit }) => limit > 0);
}

/** Its start, on the daemon's clock. */
function today(): Temporal.ZonedDateTime {
  return Temporal.Now.zonedDateTimeISO().startOfDay();
}

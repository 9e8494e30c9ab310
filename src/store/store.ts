import { Erasure } from "./file/erasure.ts";
import { Messages } from "./messages.ts";
import { Search } from "./search/search.ts";
import { SpendLedger } from "./spend.ts";
import { dirname, join } from "node:path";
import { Chats } from "./chats.ts";
import { Comments } from "./comments.ts";
import { Database } from "./database.ts";
import { Inbox } from "./delegation/inbox.ts";
import { SubagentQueue } from "./delegation/queue.ts";
import { Subagents } from "./delegation/subagents.ts";
import { Events } from "./events.ts";
import { Reserve } from "./file/reserve.ts";
import { History } from "./history.ts";
import { IdempotencyKeys } from "./idempotency.ts";
import { openDatabase } from "./file/open.ts";
import { Projects } from "./projects.ts";
import { Runs } from "./runs.ts";
import type { TaskRecord } from "./task-record.ts";
import { Tasks } from "./tasks.ts";
import { HeldEvents } from "./triggers/held.ts";
import { Ledger } from "./triggers/ledger.ts";
import { TriggerStates } from "./triggers/state.ts";
import { UsageLimits } from "./usage-limits.ts";
import { Workspaces } from "./workspaces.ts";
import { Picks } from "./picks.ts";

/** Everything that the daemon keeps. All calls are synchronous, so no two interleave. */
export class Store implements Disposable {
  readonly #db: Database;
  readonly projects: Projects;
  readonly tasks: Tasks;
  readonly runs: Runs;
  readonly spend: SpendLedger;
  readonly history: History;
  readonly picks: Picks;
  readonly comments: Comments;
  readonly messages: Messages;
  readonly workspaces: Workspaces;
  readonly chats: Chats;
  readonly events: Events;
  readonly keys: IdempotencyKeys;
  readonly usageLimits: UsageLimits;
  readonly reserve: Reserve;
  readonly erasure: Erasure;
  readonly triggerStates: TriggerStates;
  readonly ledger: Ledger;
  readonly held: HeldEvents;
  readonly subagents: Subagents;
  readonly subagentQueue: SubagentQueue;
  readonly inbox: Inbox;
  readonly search: Search;

  /** The folder of `path` is the data directory. */
  constructor(path: string) {
    this.reserve = new Reserve(`${path}-reserve`);
    this.reserve.spendOnStart();
    const db = this.#db = new Database(openDatabase(path));
    this.erasure = new Erasure(db);
    this.projects = new Projects(db);
    this.workspaces = new Workspaces(db, dirname(path));
    this.tasks = new Tasks(db, this.workspaces);
    this.runs = new Runs(db, join(dirname(path), "transcripts"));
    this.spend = new SpendLedger(db);
    this.history = new History(db);
    this.picks = new Picks(db);
    this.comments = new Comments(db);
    this.messages = new Messages(db);
    this.chats = new Chats(db, this.workspaces);
    this.events = new Events(db);
    this.keys = new IdempotencyKeys(db);
    this.usageLimits = new UsageLimits(db);
    this.triggerStates = new TriggerStates(db);
    this.ledger = new Ledger(db);
    this.held = new HeldEvents(db);
    this.subagents = new Subagents(db);
    this.subagentQueue = new SubagentQueue(db);
    this.inbox = new Inbox(db);
    this.search = new Search(db);
  }

  transaction<T>(work: () => T): T {
    return this.#db.transaction(work);
  }

  /** Outside a transaction, it calls at once. */
  afterCommit(callback: () => void): void {
    this.#db.afterCommit(callback);
  }

  /** The chats that have worked in a task's worktree. */
  chatsOf({ id, source_chat_id }: TaskRecord): number[] {
    const own = this.chats.list({ task_id: id, archived: "all" }).map((chat) => chat.id);
    return source_chat_id === null ? own : [source_chat_id, ...own];
  }

  note(key: string): string | undefined {
    return this.#db.column<string>("SELECT value FROM notes WHERE key = ?", key)[0];
  }

  saveNote(key: string, value: string): void {
    this.#db.run("INSERT OR REPLACE INTO notes VALUES (?, ?)", key, value);
  }

  dropNotes(): void {
    this.#db.run("DELETE FROM notes");
  }

  /** Gives a few free pages back to the disk, and tells whether another call would give more. */
  compactSlice(): boolean {
    const free = () => this.#db.column<number>("PRAGMA freelist_count")[0]!;
    const before = free();
    this.#db.all("PRAGMA incremental_vacuum(512)");
    const left = free();
    if (left > 0 && left < before) return true;
    this.#db.all("PRAGMA wal_checkpoint(TRUNCATE)");
    return false;
  }

  [Symbol.dispose](): void {
    this.#db.close();
  }
}

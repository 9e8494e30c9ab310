import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { conflict } from "../../base/errors.ts";
import { parseRecord } from "../../base/json.ts";
import { type Dirs, paths } from "../../config/dirs.ts";
import { type Environment, layEnvironment } from "../../config/environment.ts";
import { unlessNotFound } from "../../disk/absent.ts";
import { writeAtomically } from "../../disk/write.ts";
import { isWithin } from "../../git/registrations.ts";
import type { Owner } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { hasEnded } from "../../task/chat-states.ts";
import { worktreeAreas } from "../roots.ts";

const VARIABLES = "variables.json";

interface Holder {
  folder: string;
  hasEnded: boolean;
}

/**
 * The environments of those who started tasks and chats, in a private folder for each. A task's lanes
 * and chats share its folder. Nothing here is in the database, so no backup has it.
 */
export class Environments {
  readonly #root: string;
  /** Those of requests that may yet be refused, in the order they came. */
  readonly #offered = new Set<{ folder: string; variables: Environment }>();

  constructor(
    private readonly store: Store,
    private readonly dirs: Dirs,
    readonly daemon: () => Environment,
  ) {
    this.#root = paths(dirs).environments;
  }

  /** The caller's over the daemon's, before the `environment` setting. */
  of(owner: Owner): Environment {
    return layEnvironment(this.daemon(), this.callerOf(owner));
  }

  /** That of the task or chat whose worktree `path` is in. Elsewhere, the daemon's. */
  at(path?: string): Environment {
    const { store, dirs } = this;
    const area = path && worktreeAreas({ store, dirs }).find((area) => isWithin(area, path));
    const [, isChat, id] = /^(chat-)?(\d+)([\\/]|$)/.exec(area ? relative(area, path) : "") ?? [];
    if (!id) return this.daemon();
    const task_id = isChat ? this.#successor(Number(id), path!) : Number(id);
    return this.of(task_id ? { task_id } : { chat_id: Number(id) });
  }

  callerOf(owner: Owner): Environment {
    const variables = this.#offers(owner).at(-1) ?? this.#kept(owner);
    if (variables) return variables;
    throw conflict(`${join(this.#holder(owner)!.folder, VARIABLES)} is damaged`, {
      hint: "Delete it. A retry from your shell then gives the task your environment again.",
    });
  }

  /** Every caller's environment that a run could start with now. */
  allOf(owner: Owner): Environment[] {
    return [this.#kept(owner) ?? {}, ...this.#offers(owner)];
  }

  keep(owner: Owner, variables: Environment): void {
    if (Object.keys(variables).length > 0) this.write(owner, VARIABLES, JSON.stringify(variables));
  }

  /** Has `variables` apply while `request` is served, and keeps them unless it is refused. */
  async offer<T>(owner: Owner, variables: Environment, request: () => T | Promise<T>): Promise<T> {
    const offer = { folder: this.#holder(owner)!.folder, variables };
    this.#offered.add(offer);
    try {
      const answer = await request();
      this.store.reserve.spendOn(() => this.keep(owner, variables));
      return answer;
    } finally {
      this.#offered.delete(offer);
    }
  }

  read(owner: Owner, name: string): string | undefined {
    const holder = this.#holder(owner);
    return holder && unlessNotFound(() => Deno.readTextFileSync(join(holder.folder, name)));
  }

  write(owner: Owner, name: string, text: string): void {
    const holder = this.#holder(owner);
    if (!holder || holder.hasEnded) return;
    mkdirSync(holder.folder, { recursive: true, mode: 0o700 });
    writeAtomically(join(holder.folder, name), text, 0o600);
  }

  /** Removes the owner's folder, if that has no more use. */
  release(owner: Owner): void {
    const holder = this.#holder(owner);
    if (holder?.hasEnded) rmSync(holder.folder, { recursive: true, force: true });
  }

  /** Removes every folder whose owner has ended or is gone. */
  prune(): void {
    mkdirSync(this.#root, { recursive: true, mode: 0o700 });
    for (const name of readdirSync(this.#root)) {
      const [, kind, id] = /^(task|chat)-(\d+)-\d+$/.exec(name) ?? [];
      if (!kind) continue;
      const [path, holder] = [join(this.#root, name), this.#holder({ [`${kind}_id`]: Number(id) })];
      if (holder?.folder !== path || holder.hasEnded) {
        rmSync(path, { recursive: true, force: true });
      }
    }
  }

  /** A worktree that a chat has handed to a task keeps its name. Each of several has its own task. */
  #successor(chatId: number, path: string): number | undefined {
    const { chats, tasks } = this.store;
    const chat = chats.get(chatId);
    if (!chat?.handoff_task_id) return undefined;
    const given = chat.workspaces.find((each) => `${path}${sep}`.startsWith(each.path + sep));
    return (given && tasks.branchOwner(given.project_id, given.branch)?.id) ?? chat.handoff_task_id;
  }

  /** Undefined if its file is damaged. */
  #kept(owner: Owner): Environment | undefined {
    return parseRecord(this.read(owner, VARIABLES) ?? "{}") as Environment | undefined;
  }

  #offers(owner: Owner): Environment[] {
    return [...this.#offered].filter(({ folder }) => folder === this.#holder(owner)?.folder)
      .map(({ variables }) => variables);
  }

  /** The time of creation tells apart two that have had one id, as before and after a restore. */
  #holder({ task_id, chat_id }: Owner): Holder | undefined {
    const { tasks, chats } = this.store;
    const chat = chat_id ? chats.get(chat_id) : undefined;
    if (chat?.linked_task_id === null) {
      const folder = join(this.#root, `chat-${chat.id}-${chat.created_at}`);
      return { folder, hasEnded: hasEnded(chat.state) };
    }
    const task = tasks.root(chat?.linked_task_id ?? task_id ?? 0);
    if (!task) return undefined;
    const folder = join(this.#root, `task-${task.id}-${task.created_at}`);
    return { folder, hasEnded: task.state === "archived" };
  }
}

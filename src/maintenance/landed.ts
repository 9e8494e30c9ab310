// Finished tasks whose work is on their base, and whose worktrees only take up room.
import type { Background } from "../base/background.ts";
import { MINUTE_MS } from "../base/duration.ts";
import { messageOf } from "../base/errors.ts";
import { Jobs } from "../base/jobs.ts";
import { after } from "../base/timer.ts";
import type { LandedSpace } from "../contract/maintenance/gc.ts";
import { treeBytes } from "../disk/tree.ts";
import { archive } from "../engine/actions/archive.ts";
import type { Engine } from "../engine/engine.ts";
import { lookAtAll, lookAtFiles } from "../engine/tasks/looking.ts";
import { assertRemovable } from "../git/loss.ts";
import type { TaskRecord } from "../store/task-record.ts";
import { isLanded, landingOnBase } from "../task/standing.ts";
import { isSettled } from "../task/states.ts";
import { repoOf } from "../workspaces/workspace.ts";

/** Asked of git, since anybody may have merged a task, reverted it or edited its files. */
export async function landedTasks(engine: Engine, project_id?: number): Promise<TaskRecord[]> {
  const ids = finishedTasks(engine, project_id).map(({ id }) => id);
  await lookAtAll(engine, ids);
  return ids.flatMap((id) => engine.store.tasks.get(id) ?? []).filter(isLanded);
}

function finishedTasks({ store }: Engine, project_id?: number): TaskRecord[] {
  const among = store.tasks.atRestOnDisk();
  return store.tasks.list({ among, project_id }).filter(({ state }) => isSettled(state));
}

/** What archiving them would free. */
export async function landedSpace(engine: Engine): Promise<LandedSpace> {
  const { tasks } = engine.store;
  const space = { tasks: 0, bytes: 0 };
  for (const task of await landedTasks(engine)) {
    const family = [task, ...tasks.descendants(task.id).flatMap(({ id }) => tasks.get(id) ?? [])];
    if (!await areClean(engine, family)) continue;
    space.tasks++;
    for (const { workspace } of family) space.bytes += await treeBytes(workspace.path);
  }
  return space;
}

function areClean(engine: Engine, tasks: TaskRecord[]): Promise<boolean> {
  const checks = tasks.map(({ workspace }) =>
    assertRemovable(repoOf(engine, workspace), workspace.path)
  );
  return Promise.all(checks).then(() => true, () => false);
}

/** Each look costs a few git calls for every finished task. */
const [SHORTEST_GAP_MS, LONGEST_GAP_MS] = [1_000, 10 * MINUTE_MS];

/** Does what `archive_landed_after` asks. It goes by stored times, so a restart is another look. */
export class LandedArchiver implements Background {
  readonly #jobs = new Jobs<"all">();
  #timer?: Disposable;

  constructor(private readonly engine: Engine) {}

  start(): void {
    this.#timer?.[Symbol.dispose]();
    this.#jobs.run("all", async (signal) => {
      const age = this.engine.config().archive_landed_after;
      if (age === 0 || signal.aborted) return;
      await this.#sweep(signal).catch((error) => {
        this.engine.log.warn("cannot look for landed tasks", { error: messageOf(error) });
      });
      this.#timer?.[Symbol.dispose]();
      if (signal.aborted) return;
      const gap = Math.max(SHORTEST_GAP_MS, Math.min(age, LONGEST_GAP_MS));
      this.#timer = after(gap, () => this.start());
    });
  }

  onConfigChange(): void {
    this.start();
  }

  async stop(): Promise<void> {
    this.#timer?.[Symbol.dispose]();
    await this.#jobs.stop();
  }

  async #sweep(signal: AbortSignal): Promise<void> {
    const { engine } = this;
    const { store, config, log } = engine;
    for (const { id } of finishedTasks(engine)) {
      await lookAtFiles(engine, id);
      const age = config().archive_landed_after;
      if (age === 0 || signal.aborted) return;
      const task = store.tasks.get(id);
      if (!task || !isLanded(task) || Date.now() - leftAloneSince(task) < age) continue;
      await archive(engine, id).then(
        () => log.info("archived a landed task", { task: id }),
        // Mostly a worktree that is not clean, which each look would find again.
        (error) => log.debug("a landed task is kept", { task: id, error: messageOf(error) }),
      );
    }
  }
}

function leftAloneSince(task: TaskRecord): number {
  return Math.max(task.updated_at, landingOnBase(task)?.at ?? task.changes?.on_base_since ?? 0);
}

// The commit that a task starts from: its base, with a stand-in commit for the unlanded work of
// each task before it. Its diff is measured from there, so that work never passes for its own.
import { isAbsentOrEmpty } from "../../disk/lookup.ts";
import type { Comparison } from "../../git/apply-change.ts";
import { branchCommit } from "../../git/branches.ts";
import { gitError, listPaths, RepositoryError } from "../../git/errors.ts";
import type { Repo } from "../../git/git.ts";
import { differ, makeCommit } from "../../git/landing/commit.ts";
import { isOnBase } from "../../git/landing/merged.ts";
import { findUnlanded } from "../../git/landing/unlanded.ts";
import { findCommit, isAncestor } from "../../git/refs.ts";
import { Halt } from "../../runs/clock.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { madePath } from "../../store/workspaces.ts";
import { hasNothingToLand, landingOnBase } from "../../task/standing.ts";
import { saveCheckpoint } from "../../workspaces/checkpoints.ts";
import { rebuildIfMissing } from "../../workspaces/make.ts";
import type { Services } from "../services.ts";
import { historyOf } from "../tasks/work-product.ts";
import { Scratch } from "./merging.ts";
import { predecessorsOf, waitsToStart } from "./waits.ts";
import { requireTask } from "../lookup.ts";
import { lookAtFiles } from "../tasks/looking.ts";

/** A predecessor's work that the base lacks. `to` is a commit. */
interface Result extends Comparison {
  task: TaskRecord;
  /** The commit that its own diff is measured from. */
  start: string;
}

export interface Start {
  commit: string;
  builds_on: TaskRecord["builds_on"];
}

/** The tasks before one, as they were before its base was read. */
export class Predecessors {
  readonly #tasks: TaskRecord[];

  constructor(private readonly services: Services, private readonly task: TaskRecord) {
    this.#tasks = predecessorsOf(services.store, task);
  }

  /** If any has moved on, neither its files nor the base can be trusted to hold its result. */
  haveChanged(): boolean {
    const { store } = this.services;
    const stamp = (tasks: TaskRecord[]) =>
      String(tasks.map(({ id, decision, landed }) => [id, decision, landed?.at]));
    const task = store.tasks.get(this.task.id)!;
    return waitsToStart(store, task).length > 0 ||
      stamp(predecessorsOf(store, task)) !== stamp(this.#tasks);
  }

  /** Throws `dependency_conflict`. With `mayLag`, an older commit of the base may avoid that. */
  async over(base: string, scratch: Scratch, { mayLag }: { mayLag: boolean }): Promise<Start> {
    const results: Result[] = [];
    for (const task of this.#tasks) {
      const result = await resultOf(this.services, task, scratch);
      if (result && !await isOnBase(scratch.repo, base, result)) results.push(result);
    }
    const landings = ({ task }: Result) => [task.id, task.landed?.moves.length ?? 0];
    const builds_on = Object.fromEntries(results.map(landings));
    const commit = await stack(scratch, base, results).catch(async (error) => {
      const isConflict = error instanceof RepositoryError && error.reason === "dependency_conflict";
      const older = mayLag && isConflict && await this.#oldestFit(scratch.repo, base, results);
      if (!older || older === base) throw error;
      return await stack(scratch, older, results);
    });
    return { commit, builds_on };
  }

  /** The first commit of the base that has all that the predecessors built on or have landed. */
  async #oldestFit(repo: Repo, base: string, results: Result[]): Promise<string | undefined> {
    let fit: string | undefined;
    for (const task of this.#tasks) {
      const result = results.find((each) => each.task === task);
      if (!result && this.services.store.tasks.get(task.id)?.changes?.files === 0) continue;
      const needed = result?.start ?? landingOnBase(task)?.moves.at(-1)?.to ?? base;
      const point = await findCommit(repo, needed) && await repo.ask(["merge-base", needed, base]);
      if (!point) return undefined;
      if (!fit || await isAncestor(repo, fit, point)) fit = point;
    }
    return fit;
  }
}

/** Gives what `makeWorkspace` calls with the tip of the base. */
export function startAfterPredecessors(services: Services, task: TaskRecord, signal: AbortSignal) {
  const predecessors = new Predecessors(services, task);
  return async (base: string): Promise<string> => {
    await using scratch = new Scratch(services, task.workspace, signal);
    const { commit, builds_on } = await predecessors.over(base, scratch, { mayLag: true })
      .finally(() => {
        if (predecessors.haveChanged()) throw new Halt("interrupted");
      });
    recordStart(services.store, task, { builds_on, starts: commit === base ? [] : [commit] });
    return commit;
  };
}

export function recordStart(
  store: Store,
  { id, workspace }: TaskRecord,
  { builds_on, starts }: { builds_on: Start["builds_on"]; starts: string[] },
): void {
  store.transaction(() => {
    store.tasks.update(id, { builds_on });
    store.workspaces.update(workspace.id, { starts });
  });
}

/** Uncommitted work counts, less what looks like secrets, dependencies or large files. */
async function resultOf(services: Services, task: TaskRecord, scratch: Scratch) {
  const { workspace } = task;
  if (!madePath(workspace)) return undefined;
  await rebuildIfMissing(services, workspace);
  await lookAtFiles(services, task.id);
  if (hasNothingToLand(requireTask(services.store, task.id))) return undefined;
  const isGone = await isAbsentOrEmpty(workspace.path);
  const to = isGone
    ? await branchCommit(scratch.repo, workspace.branch)
    : (await saveCheckpoint(services, workspace)).id;
  if (!to) {
    throw gitError(
      `The worktree of task ${task.id} is gone, and so is its branch "${workspace.branch}"`,
      "Restore the branch, then try again",
    );
  }
  const worktree = isGone ? await scratch.at(to) : services.git.at(workspace.path);
  const { start, from } = await findUnlanded(worktree, historyOf(task));
  return await differ(worktree, from, to) ? { task, start, from, to } : undefined;
}

async function stack(scratch: Scratch, base: string, results: Result[]): Promise<string> {
  let head = base;
  for (const [at, { task, from, to }] of results.entries()) {
    const merged = await scratch.merge({ onto: head, commit: to, bases: [from] });
    if ("conflicts" in merged) throw conflictOf(task, results.slice(0, at), merged.conflicts);
    const message = `Stand in for task ${task.id} until it lands\n\n${task.title}`;
    head = await makeCommit(scratch.repo, { ...merged, parents: [head], message, throwaway: true });
  }
  return head;
}

function conflictOf({ id, workspace, builds_on }: TaskRecord, under: Result[], paths: string[]) {
  const ids = under.map(({ task }) => task.id);
  const others = [workspace.base_branch, ...ids.map((each) => `task ${each}`)].join(" or ");
  const unmet = ids.filter((each) => !(each in builds_on));
  const first = unmet.length > 0 ? `vincent task land ${unmet.join(" ")} && ` : "";
  return new RepositoryError(
    "dependency_conflict",
    `Task ${id} conflicts with ${others} in: ${listPaths(paths)}`,
    `Resolve that in task ${id}: ${first}vincent task sync ${id} --resolve`,
  );
}

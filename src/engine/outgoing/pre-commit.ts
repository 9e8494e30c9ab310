// The user's pre-commit hook, run on a tree that is about to be committed.
import { join, resolve } from "node:path";
import { concat } from "../../base/bytes.ts";
import { formatDuration } from "../../base/duration.ts";
import { KIB, lastLines, tailBytes } from "../../base/text.ts";
import { after } from "../../base/timer.ts";
import { statOf } from "../../disk/lookup.ts";
import { removeTree } from "../../disk/tree.ts";
import { changesBetween } from "../../git/changes.ts";
import { listPaths } from "../../git/errors.ts";
import { filesAsTree } from "../../git/files-tree.ts";
import type { Repo } from "../../git/git.ts";
import { UNHOOKED } from "../../git/landing/commit.ts";
import { gitDirOf } from "../../git/progress.ts";
import { newMarker } from "../../process/marker.ts";
import { type Exit, supervise } from "../../process/supervise.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { requireProject } from "../lookup.ts";
import { worktreeVariables } from "../run/attempt/environment.ts";
import type { Resources } from "../services.ts";
import { endOrphanInContainer, workplaceOf } from "../workplace/workplace.ts";
import { WorkRefused } from "./errors.ts";

/** The hook's name, and that of its processes in a container. */
const KEY = "pre-commit";
/** The note of the markers of hooks that are running in containers, by task. */
const CONTAINED = "contained_hooks";

/** Git before 2.36 has no `git hook`. An alias gets the same shell and variables as a hook. */
const RUN_FILE = 'alias.run-hook-file=!run() { [ ! -x "$1" ] || "$1"; }; run';

/** Throws unless the hook accepts `tree` as it is, and leaves the worktree's `files` alone. */
export async function passPreCommit(
  resources: Resources,
  task: TaskRecord,
  { tree, files }: { tree: string; files: string },
  signal: AbortSignal,
): Promise<void> {
  const worktree = resources.git.at(task.worktree_path!);
  const checkout = resources.git.at(requireProject(resources.store, task.project_id).path);
  const argv = await hookCommand(checkout);
  if (!argv) return;
  // The task's own index stays as it is, so a refused file is not left staged. This one is where a
  // container can reach it.
  const env = { GIT_INDEX_FILE: join(await gitDirOf(worktree), "VINCENT_INDEX") };
  await removeTree(`${env.GIT_INDEX_FILE}.lock`);
  try {
    await worktree.must(
      ["read-tree", "--reset", `--index-output=${env.GIT_INDEX_FILE}`, tree],
      UNHOOKED,
    );
    await worktree.run(["update-index", "-q", "--refresh"], { ...UNHOOKED, env });
    const fault = await runHook(resources, task, { argv, env }, signal);
    const staged = (await worktree.must(["write-tree"], { ...UNHOOKED, env })).text;
    const changes = [
      ...await changesBetween(worktree, tree, staged),
      ...await changesBetween(worktree, files, await filesAsTree(worktree)),
    ];
    const changed = [...new Set(changes.map(({ path }) => path))];
    if (fault || changed.length > 0) throw refusal(task, fault, changed);
  } finally {
    await removeTree(env.GIT_INDEX_FILE);
  }
}

/**
 * The hook of the user's checkout: a `core.hooksPath` inside the worktree may be missing, as husky's
 * is until it is installed, or be the agent's work. A project with no hook needs no container.
 */
async function hookCommand(checkout: Repo): Promise<string[] | undefined> {
  const { text } = await checkout.must(["rev-parse", "--git-path", "hooks"]);
  const folder = resolve(checkout.path, text);
  if ((await checkout.configuredHooks()).some(({ event }) => event === KEY)) {
    return ["git", "-c", `core.hooksPath=${folder}`, "hook", "run", "--ignore-missing", KEY];
  }
  const file = join(folder, KEY);
  return statOf(file) ? ["git", "-c", RUN_FILE, "run-hook-file", file] : undefined;
}

/** Runs it where the task's steps run. Gives why it failed, if it did. */
async function runHook(
  resources: Resources,
  task: TaskRecord,
  { argv, env: own }: { argv: string[]; env: Record<string, string> },
  signal: AbortSignal,
): Promise<string | undefined> {
  const { store, config } = resources;
  const workplace = await workplaceOf(resources, task, { signal });
  const cwd = task.worktree_path!;
  const where = { path: cwd, branch: task.branch_name, base: task.base_branch };
  const env = workplace.environment({
    VINCENT_TASK_ID: String(task.id),
    ...worktreeVariables(store, requireProject(store, task.project_id), where),
    ...own,
  });
  // Its processes count as our git's, which recovery ends.
  const [place, marker] = [workplace.place(KEY), newMarker(resources.git.marker)];
  const timeoutMs = config().defaults.command_timeout;
  const timeout = new AbortController();
  using _timer = after(timeoutMs, () => timeout.abort());
  const chunks: Uint8Array[] = [];
  if (place.contained) noteContained(store, task.id, marker);
  const exit = await supervise({ argv, cwd, env, marker, place }, {
    signal: AbortSignal.any([signal, timeout.signal]),
    onOutput: (_stream, chunk) => void chunks.push(chunk),
  });
  await place.endLeftovers(marker);
  if (place.contained) noteContained(store, task.id, undefined);
  signal.throwIfAborted();
  return faultOf(exit, new TextDecoder().decode(concat(chunks)), timeoutMs);
}

function faultOf(exit: Exit, output: string, timeoutMs: number): string | undefined {
  if (exit.kind === "unstartable") return `could not start: ${exit.message}`;
  if (exit.kind === "exited" && exit.code === 0) return undefined;
  const what = exit.kind === "ended"
    ? `did not finish within ${formatDuration(timeoutMs)}`
    : "refused the uncommitted work";
  const ending = tailBytes(lastLines(output, 20), 4 * KIB);
  return ending.trim() ? `${what}:\n${ending}` : `${what}.`;
}

function refusal(task: TaskRecord, fault: string | undefined, changed: string[]): WorkRefused {
  const change = changed.length > 0 && `changed ${listPaths(changed)}.`;
  const message = [change, fault].filter(Boolean).map((what) => `The pre-commit hook ${what}`);
  const next = change ? `Look at the diff (vincent task diff ${task.id})` : "Mend what it reports";
  const hint = `${next} and try again, or commit the work yourself in ${task.worktree_path}`;
  return new WorkRefused("hook_refused", message.join("\n"), hint, changed);
}

function containedHooks(store: Store): Record<string, string> {
  return JSON.parse(store.note(CONTAINED) ?? "{}");
}

function noteContained(store: Store, taskId: number, marker: string | undefined): void {
  store.saveNote(CONTAINED, JSON.stringify({ ...containedHooks(store), [taskId]: marker }));
}

/** After a crash. The host may not see into a container, so a search by marker misses these. */
export async function endContainedHooks(resources: Resources): Promise<void> {
  const { store } = resources;
  for (const [id, marker] of Object.entries(containedHooks(store))) {
    const task = store.tasks.get(Number(id));
    if (task) await endOrphanInContainer(resources, task, { key: KEY, marker });
    noteContained(store, Number(id), undefined);
  }
}

// The user's pre-commit hook, run on a tree that is about to be committed.
import { basename, dirname, join, relative, resolve } from "node:path";
import { formatDuration } from "../../base/duration.ts";
import { KIB, lastLines, shellWord, tailBytes } from "../../base/text.ts";
import { statOf } from "../../disk/lookup.ts";
import { removeTree } from "../../disk/tree.ts";
import { changesBetween } from "../../git/changes.ts";
import { listPaths } from "../../git/errors.ts";
import { filesAsTree } from "../../git/files-tree.ts";
import type { Repo } from "../../git/git.ts";
import { UNHOOKED } from "../../git/landing/commit.ts";
import { gitDirOf } from "../../git/progress.ts";
import { type Exit, supervise } from "../../process/supervise.ts";
import { OutputRecorder } from "../../process/transcript/output.ts";
import { Clock, timeoutOf } from "../../runs/clock.ts";
import { launchIn } from "../../runs/execute.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { madePath } from "../../store/workspaces.ts";
import { isSettled } from "../../task/states.ts";
import { repoOf } from "../../workspaces/workspace.ts";
import { executeOwn } from "../run/own.ts";
import type { Services } from "../services.ts";
import { readyWorkplace } from "../run/setup.ts";
import { indexOfRound, runIndex } from "../tasks/position.ts";
import { WorkRefused } from "./errors.ts";
import { againIfPodLost } from "../../process/cluster/errors.ts";
import { ROOT as POD_ROOT } from "../../process/cluster/scripts.ts";
import type { Workplace } from "../../workspaces/place/workplace.ts";

const HOOK = "pre-commit";

/** Git before 2.36 has no `git hook`. An alias gets the same shell and variables as a hook. */
const RUN_FILE = 'alias.run-hook-file=!run() { [ ! -x "$1" ] || "$1"; }; run';

interface Hook {
  checkout: Repo;
  folder: string;
  /** The names of those in git's settings. */
  configured: string[];
}

/** Throws unless the hook accepts `tree` as it is, and leaves the worktree's `files` alone. */
export async function passPreCommit(
  services: Services,
  task: TaskRecord,
  { tree, files }: { tree: string; files: string },
  signal: AbortSignal,
): Promise<void> {
  const worktree = services.git.at(task.workspace.path);
  const checkout = repoOf(services, task.workspace);
  const hook = await findHook(checkout);
  if (!hook) return;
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
    const fault = await againIfPodLost(
      () => runHook(services, task, { hook, env }, signal),
      signal,
    );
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
async function findHook(checkout: Repo): Promise<Hook | undefined> {
  const { text } = await checkout.must(["rev-parse", "--git-path", "hooks"]);
  const folder = resolve(checkout.path, text);
  const configured = (await checkout.configuredHooks()).filter(({ event }) => event === HOOK);
  if (configured.length === 0 && !statOf(join(folder, HOOK))) return undefined;
  return { checkout, folder, configured: configured.map(({ name }) => name) };
}

function hookCommand({ folder, configured }: Hook): string[] {
  if (configured.length > 0) {
    return ["git", "-c", `core.hooksPath=${folder}`, "hook", "run", "--ignore-missing", HOOK];
  }
  return ["git", "-c", RUN_FILE, "run-hook-file", join(folder, HOOK)];
}

/** A pod has neither the checkout nor its git settings. Husky's hooks call files above their own. */
async function hookCommandInPod(hook: Hook, pod: NonNullable<Workplace["pod"]>): Promise<string[]> {
  const { checkout, folder, configured } = hook;
  const root = basename(folder) === "_" ? dirname(folder) : folder;
  const copy = `${POD_ROOT}/hooks`;
  pod.carry(await Deno.realPath(root).catch(() => root), copy);
  const commands = [];
  for (const name of configured) {
    const isOff = await checkout.ask(["config", "--bool", `hook.${name}.enabled`]) === "false";
    if (!isOff) commands.push(await checkout.ask(["config", `hook.${name}.command`]) ?? ":");
  }
  const file = hookCommand({ ...hook, folder: join(copy, relative(root, folder)), configured: [] });
  const script = [...commands.map((each) => ["sh", "-c", each]), file]
    .map((argv) => argv.map(shellWord).join(" "));
  return ["/bin/sh", "-c", script.join(" && ")];
}

/** Runs it where the task's steps run. Gives why it failed, if it did. */
async function runHook(
  services: Services,
  task: TaskRecord,
  { hook, env }: { hook: Hook; env: Record<string, string> },
  signal: AbortSignal,
): Promise<string | undefined> {
  const workplace = await readyWorkplace(services, task, { signal });
  const argv = workplace.pod ? await hookCommandInPod(hook, workplace.pod) : hookCommand(hook);
  const timeout_ms = Math.ceil(services.config().defaults.command_timeout);
  const occasion = { services, task, signal, ...latestPlace(task) };
  const values = { kind: "hook", rendered_run: HOOK, timeout_ms } as const;
  const run = await executeOwn(occasion, workplace, values, async (job) => {
    const launch = launchIn({ ...job, variables: { ...job.variables, ...env } }, workplace);
    using clock = new Clock(job.signal);
    const limit = clock.limit(timeout_ms, timeoutOf("The hook", timeout_ms));
    const output = new OutputRecorder(job.transcript, "run");
    const exit = await supervise({ ...launch, argv }, {
      signal: clock.signal,
      limit,
      isSwept: true,
      onSpawn: ({ pid }) => job.onSpawn(pid),
      onOutput: (stream, chunk) => output.write(stream, chunk),
    });
    output.end();
    await launch.place.endLeftovers(job.marker);
    const detail = faultOf(exit, output.combined, timeout_ms);
    return {
      verdict: detail ? { kind: "failed", reason: "hook_refused", detail } : { kind: "succeeded" },
    };
  });
  return run.failure_detail ?? undefined;
}

/** The step or round that a task is at, or ended with. */
function latestPlace(task: TaskRecord) {
  const index = isSettled(task.state) ? indexOfRound(task, task.extra_work.rounds) : runIndex(task);
  return { index, name: task.outline[index]?.name };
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
  const next = change ? `Look at the diff (vincent task diff ${task.id})` : "Fix what it reports";
  const hint = `${next} and try again, or commit the work yourself in ${madePath(task.workspace)}`;
  return new WorkRefused("hook_refused", message.join("\n"), hint, changed);
}

import { noteEnvFiles } from "../environment/env-files.ts";
import { messageOf, VincentError } from "../../base/errors.ts";
import { KeyedLock } from "../../base/lock.ts";
import { PROJECT_FILE } from "../../config/project-file.ts";
import { asByproduct, recordLastSetup } from "../../git/byproducts.ts";
import { RepositoryError } from "../../git/errors.ts";
import type { Repo } from "../../git/git.ts";
import { revealWork } from "../../git/sparse.ts";
import type { Workspace } from "../../store/workspaces.ts";
import { projectFileOn } from "../project-file.ts";
import { repoOf, type WorkspaceServices } from "../workspace.ts";
import { copyHooks } from "./hooks.ts";
import { copyIncluded } from "./included.ts";
import { reservePorts } from "./ports.ts";
import { reach, stageOf } from "./stage.ts";
import { checkOutSubmodules } from "./submodules.ts";

/** Runs a command of the project file in the worktree, and says why if it fails. */
export type Runner = (
  name: "setup" | "teardown",
  script: string,
  timeoutMs: number,
) => Promise<string | undefined>;

/** By worktree, since chats can share one. */
const readying = new KeyedLock<string>();

interface Subject {
  workspace: Workspace;
  /** The branch whose project file holds. */
  base: string;
  /** The workspace's files, as git is to be run there. */
  worktree: Repo;
  signal: AbortSignal;
  /** Hears what the worktree has to do without. */
  tell?(remark: string): void;
}

/**
 * Makes a worktree ready, unless it is, and says why if that fails. It counts as ready only once
 * all has succeeded, so whatever a crash or a failure cuts short is done again by the next call.
 */
export function makeReady(services: WorkspaceServices, subject: Subject, run: Runner) {
  return readying.run(subject.worktree.path, () => advance(services, subject, run));
}

async function advance(
  services: WorkspaceServices,
  { workspace, base, worktree, signal, tell }: Subject,
  run: Runner,
): Promise<string | undefined> {
  // Whatever needs a missing worktree reports it.
  if (!await worktree.exists()) return undefined;
  await revealWork(worktree, base);
  const isReady = await stageOf(worktree) === "ready";
  try {
    if (isReady) return void reservePorts(services.store, workspace);
    const { setup, timeout = services.config().defaults.command_timeout } =
      await projectFileOn(repoOf(services, workspace), base) ?? {};
    await recordLastSetup(worktree);
    const remark = await addUntrackedParts(services, workspace, worktree, signal);
    if (remark) tell?.(remark);
    const failure = setup && await asByproduct(worktree, () => run("setup", setup, timeout));
    if (failure) return `The setup of ${PROJECT_FILE} failed. ${failure}`;
  } catch (error) {
    signal.throwIfAborted();
    const isFixable = error instanceof VincentError ||
      (error instanceof RepositoryError && error.reason === "git_error");
    if (!isFixable) throw error;
    return [error.message, error.hint].filter(Boolean).join("\n");
  }
  await reach(worktree, "ready");
}

/**
 * Gives a new worktree what git leaves out: its ports, its submodules, the user's hooks, and the
 * ignored files that the registered checkout lists. Says so if the hooks cannot run there. Safe to do
 * again. Throws a `RepositoryError` or a `VincentError`.
 */
export async function addUntrackedParts(
  services: WorkspaceServices,
  workspace: Workspace,
  worktree: Repo,
  signal: AbortSignal,
): Promise<string | undefined> {
  const checkout = repoOf(services, workspace);
  reservePorts(services.store, workspace);
  if (workspace.kind === "scratch") await revealWork(worktree, workspace.base_branch);
  await checkOutSubmodules(checkout, worktree, signal);
  noteEnvFiles(services.store, workspace, await copyIncluded(checkout, worktree, signal));
  return await copyHooks(checkout, worktree, signal);
}

/** Undefined if the project has no teardown. A failure is a warning, and must not stop a removal. */
export async function tearDown(
  services: WorkspaceServices,
  { workspace, base, worktree, signal }: Subject,
  run: Runner,
): Promise<{ warning?: string } | undefined> {
  if (!await worktree.exists()) return undefined;
  const report = (failure: string) => {
    services.log.warn("teardown failed", { worktree: worktree.path, error: failure });
    return { warning: `the teardown of ${PROJECT_FILE} failed. ${failure}` };
  };
  try {
    const { teardown, timeout = services.config().defaults.command_timeout } =
      await projectFileOn(repoOf(services, workspace), base) ?? {};
    if (!teardown) return undefined;
    // Should the worktree outlive this, it needs its setup again. Its git directory may be gone.
    if (await stageOf(worktree).catch(() => "") === "ready") await reach(worktree, "cloned");
    const failure = await run("teardown", teardown, timeout);
    return failure ? report(failure) : {};
  } catch (error) {
    signal.throwIfAborted();
    return report(messageOf(error));
  }
}

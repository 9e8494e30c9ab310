import { messageOf, VincentError } from "../../base/errors.ts";
import { KeyedLock } from "../../base/lock.ts";
import { PROJECT_FILE } from "../../config/project-file.ts";
import { projectFileOn } from "../../engine/checks/project.ts";
import type { Resources } from "../../engine/services.ts";
import { asByproduct, recordLastSetup } from "../../git/byproducts.ts";
import { RepositoryError } from "../../git/errors.ts";
import type { Repo } from "../../git/git.ts";
import type { ProjectRecord } from "../../store/projects.ts";
import { furnish } from "./furnish.ts";
import { portFor } from "./ports.ts";
import { reach, stageOf } from "./stage.ts";

/** Runs a command of the project file in the worktree, and says why if it fails. */
export type Runner = (
  name: "setup" | "teardown",
  script: string,
  timeoutMs: number,
) => Promise<string | undefined>;

/** By worktree, since chats can share one. */
const readying = new KeyedLock<string>();

interface Subject {
  project: ProjectRecord;
  /** The branch whose project file holds. */
  base: string;
  worktree: Repo;
  signal?: AbortSignal;
}

/**
 * Makes a worktree ready, unless it is, and says why if that fails. It counts as ready only once
 * all has succeeded, so whatever a crash or a failure cuts short is done again by the next call.
 */
export function makeReady(resources: Resources, subject: Subject, run: Runner) {
  return readying.run(subject.worktree.path, () => advance(resources, subject, run));
}

async function advance(
  { store, git, config }: Resources,
  { project, base, worktree, signal }: Subject,
  run: Runner,
): Promise<string | undefined> {
  // Whatever needs a missing worktree reports it.
  if (!await worktree.exists()) return undefined;
  const isReady = await stageOf(worktree) === "ready";
  try {
    portFor(store, worktree.path);
    if (isReady) return undefined;
    const { setup, timeout = config().defaults.command_timeout } =
      await projectFileOn(git.at(project.path), base) ?? {};
    await recordLastSetup(worktree);
    await furnish(git.at(project.path), worktree, signal);
    const failure = setup && await asByproduct(worktree, () => run("setup", setup, timeout));
    if (failure) return `The setup of ${PROJECT_FILE} failed. ${failure}`;
  } catch (error) {
    signal?.throwIfAborted();
    const isMendable = error instanceof VincentError ||
      (error instanceof RepositoryError && error.reason === "git_error");
    if (!isMendable) throw error;
    return [error.message, error.hint].filter(Boolean).join("\n");
  }
  await reach(worktree, "ready");
}

/** Undefined if the project has no teardown. A failure is a warning, and must not stop a removal. */
export async function tearDown(
  { config, git, log }: Resources,
  { project, base, worktree, signal }: Subject,
  run: Runner,
): Promise<{ warning?: string } | undefined> {
  if (!await worktree.exists()) return undefined;
  const report = (failure: string) => {
    log.warn("teardown failed", { worktree: worktree.path, error: failure });
    return { warning: `the teardown of ${PROJECT_FILE} failed. ${failure}` };
  };
  try {
    const { teardown, timeout = config().defaults.command_timeout } =
      await projectFileOn(git.at(project.path), base) ?? {};
    if (!teardown) return undefined;
    // Should the worktree outlive this, it needs its setup again. Its git directory may be gone.
    if (await stageOf(worktree).catch(() => "") === "ready") await reach(worktree, "cloned");
    const failure = await run("teardown", teardown, timeout);
    return failure ? report(failure) : {};
  } catch (error) {
    signal?.throwIfAborted();
    return report(messageOf(error));
  }
}

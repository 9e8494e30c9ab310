import { messageOf } from "../base/errors.ts";
import { dropLocks } from "../git/locks.ts";
import { endLeftovers, endOrphans, type Trace } from "../process/orphans.ts";
import { UnreadableProcesses } from "../process/system/system.ts";
import type { RunRecord } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import type { Workspace } from "../store/workspaces.ts";
import type { RunKind } from "../task/states.ts";
import { removeContainer } from "../workspaces/place/container.ts";
import { endOrphanInContainer } from "../workspaces/place/workplace.ts";
import type { WorkspaceServices } from "../workspaces/workspace.ts";
import { processKey } from "./execute.ts";
import { lastAlive } from "./heartbeat.ts";
import { restoreTemporaryFiles } from "./mcp/temporary-files.ts";
import { closeRuns, INTERRUPTED } from "./record.ts";

/** A helper that is left to finish cleans up after itself; one that is killed may not. */
const HELPERS_PATIENCE_MS = 5_000;

const STARTS_AGAIN: readonly RunKind[] = ["step", "repair", "revision", "setup"];

/** Runs whose processes could not be looked for, and so may still be at work. */
export interface Unchecked {
  runs: RunRecord[];
  cause: string;
}

/**
 * After a crash: ends every process that the last daemon left, and then its runs. It can itself be
 * cut short and done again. Their owners are left as they were.
 */
export async function recoverRuns(
  services: WorkspaceServices,
  helpersMarker?: string,
): Promise<Unchecked | undefined> {
  const { store, dirs } = services;
  const heldUntil = lastAlive(dirs);
  const open = store.runs.executing();
  // One without its marker came out of a backup, and its process may be another daemon's.
  const ours = open.filter(({ marker }) => marker !== null);
  const leftovers = store.runs.markedOfEnded();
  const canceled = leftovers.filter(({ failure_reason }) => failure_reason === "canceled");
  await Promise.all([...ours, ...canceled].map((run) => endInContainer(services, run)));
  const unchecked = await Promise.all([
    helpersMarker && endOrphans([{ marker: helpersMarker }], { outwaitMs: HELPERS_PATIENCE_MS }),
    endOrphans(ours.map((run) => ({ ...traceOf(run), heldUntil }))),
    sweep(store, leftovers),
  ]).then(() => undefined, (error) => {
    if (!(error instanceof UnreadableProcesses)) throw error;
    return { runs: ours.filter(({ container_id }) => !container_id), cause: error.message };
  });
  await restoreTemporaryFiles(services);
  store.transaction(() => closeRuns(store, open, INTERRUPTED));
  return unchecked;
}

/** Ends whatever these finished runs left running. */
export async function sweep(store: Store, runs: RunRecord[]): Promise<void> {
  if (runs.length === 0) return;
  const traces = runs.map((run) =>
    // The end of an interrupted run may have been stored long after that of its process.
    run.state === "interrupted"
      ? run.marker!
      : { ...traceOf(run), heldUntil: run.finished_at, hasExited: true }
  );
  if (await endLeftovers(traces)) store.runs.unmark(runs);
}

/** The host may not see into a container, so a search by marker would miss these. */
async function endInContainer(services: WorkspaceServices, run: RunRecord): Promise<void> {
  if (!run.container_id) return;
  const { workspaces, chats } = services.store;
  const workspace = workspaces.ofTask(run.task_id ?? chats.get(run.chat_id!)!.linked_task_id!)!;
  // A cluster may be slow to answer, so `Pods` sees to this once the daemon is up.
  if (workspace.container?.pod) return;
  // What a run that starts again did to its container is unknown, so it gets a new one.
  if (run.state === "running" && STARTS_AGAIN.includes(run.kind)) {
    return await discardContainer(services, workspace);
  }
  await endOrphanInContainer(services, workspace, { key: processKey(run), marker: run.marker! });
}

/** Its programs are killed with it, so a git among them leaves its locks. */
async function discardContainer(services: WorkspaceServices, workspace: Workspace): Promise<void> {
  const { store, git, log } = services;
  await removeContainer(services, workspace);
  if (store.workspaces.get(workspace.id)?.container) return;
  await dropLocks(git.at(workspace.path), workspace.branch).catch((error) => {
    log.warn("cannot remove git's locks", { path: workspace.path, error: messageOf(error) });
  });
}

function traceOf({ marker, pid, process_identity, spawned_at }: RunRecord): Trace {
  return { marker: marker!, pid, identity: process_identity, spawnedAt: spawned_at };
}

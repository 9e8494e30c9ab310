import { normalizeTranscript } from "../../agents/normalize.ts";
import { conflict, notFound } from "../../base/errors.ts";
import type { Query } from "../../contract/operations.ts";
import type { Repo } from "../../git/git.ts";
import type { History } from "../../git/landing/unlanded.ts";
import { type ShownDiff, shownDiff } from "../../git/shown-diff.ts";
import { readTranscript } from "../../process/transcript/reader.ts";
import type { RunRecord } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { madePath } from "../../store/workspaces.ts";
import { holdsSlot } from "../../task/states.ts";
import { rebuildIfMissing } from "../../workspaces/make.ts";
import { askingGit } from "../lookup.ts";
import type { Resources, Services } from "../services.ts";

export interface TranscriptPart {
  body: ReadableStream<Uint8Array>;
  start: number;
  nextOffset: number;
}

type Differ<T> = (worktree: Repo, shown: ShownDiff) => T | Promise<T>;

/** For a task that has started. */
export function historyOf({ workspace, landed }: TaskRecord): History {
  const { base_sha, base_branch: baseBranch, starts } = workspace;
  return { baseSha: base_sha!, baseBranch, starts, moves: landed?.moves };
}

/** Takes one of git's views of the task's diff as it now is. */
export function diffOf<T>(services: Services, task: TaskRecord, differ: Differ<T>): Promise<T> {
  if (!madePath(task.workspace)) throw noWorktree(task);
  const worktree = services.git.at(task.workspace.path);
  return askingGit(conflict, async () => {
    if (!holdsSlot(task.state)) await rebuildIfMissing(services, task.workspace);
    return await differ(worktree, await shownDiff(worktree, historyOf(task)));
  });
}

export function noWorktree({ id, state, workspace }: TaskRecord) {
  const hint = state === "archived"
    ? `Its commits, if it made any, are on the branch ${workspace.branch}.`
    : "It gets one when it first runs.";
  return conflict(`task ${id} has no worktree`, { hint });
}

/** Refuses a decision about a diff that is no longer the task's. Without `tree`, any will do. */
export async function assertTreeSeen(
  services: Services,
  task: TaskRecord,
  tree: string | undefined,
): Promise<void> {
  if (tree === undefined) return;
  if (tree !== await diffOf(services, task, (_, shown) => shown.tree)) throw staleTree(task);
}

export function staleTree({ id }: TaskRecord) {
  return conflict(`the diff of task ${id} has changed since it was shown`, {
    details: { reason: "stale_tree" },
    hint: `Look at it again: vincent task diff ${id}`,
  });
}

export function stepRunOf(store: Store, task: TaskRecord, runId: number): RunRecord {
  const run = store.runs.get(runId);
  if (run?.task_id !== task.id) throw notFound(`task ${task.id} has no step run ${runId}`);
  return run;
}

export async function transcriptOf(
  { store }: Resources,
  task: TaskRecord,
  runId: number,
  query: Query<"task_transcript">,
): Promise<TranscriptPart> {
  const run = stepRunOf(store, task, runId);
  if (!run.transcript_path) throw notFound(`step run ${runId} has no transcript`);
  const file = await serveTranscript(run.transcript_path, run.adapter, query);
  if (file) return file;
  throw notFound(`the transcript of step run ${runId} is not on disk`, {
    hint:
      "Transcripts of archived tasks are deleted after transcript_retention_days. A backup may have it.",
  });
}

/** Undefined if there is no such file. */
export async function serveTranscript(
  path: string,
  adapter: string | null,
  { format, ...from }: Query<"task_transcript">,
): Promise<TranscriptPart | undefined> {
  const file = await readTranscript(path, from);
  if (!file || format !== "normalized") return file;
  return { ...file, body: file.body.pipeThrough(normalizeTranscript(adapter)) };
}

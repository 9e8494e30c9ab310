import { normalizeTranscript } from "../../agents/normalize.ts";
import { conflict, notFound } from "../../base/errors.ts";
import type { Query } from "../../contract/operations.ts";
import { filesAsTree } from "../../git/files-tree.ts";
import type { Repo } from "../../git/git.ts";
import { readTranscript } from "../../process/transcript/reader.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { askingGit } from "../lookup.ts";
import type { Resources } from "../services.ts";

export interface TranscriptPart {
  body: ReadableStream<Uint8Array>;
  nextOffset: number;
}

type Differ<T> = (worktree: Repo, start: { baseSha: string; baseBranch: string }) => Promise<T>;

/** Takes one of git's views of what the task has changed. */
export function diffOf<T>({ git }: Resources, task: TaskRecord, differ: Differ<T>): Promise<T> {
  const { worktree_path, base_sha: baseSha, base_branch: baseBranch } = task;
  if (!worktree_path || !baseSha) {
    const hint = task.state === "archived"
      ? `Its commits, if it made any, are on the branch ${task.branch_name}.`
      : "It gets one when it first runs.";
    throw conflict(`task ${task.id} has no worktree`, { hint });
  }
  return askingGit(conflict, () => differ(git.at(worktree_path), { baseSha, baseBranch }));
}

/** Refuses a decision about a diff that is no longer the task's. Without `tree`, any will do. */
export async function assertTreeSeen(
  resources: Resources,
  task: TaskRecord,
  tree: string | undefined,
): Promise<void> {
  if (tree === undefined || tree === await diffOf(resources, task, filesAsTree)) return;
  throw staleTree(task);
}

export function staleTree({ id }: TaskRecord) {
  return conflict(`the files of task ${id} have changed since that diff was shown`, {
    details: { reason: "stale_tree" },
    hint: `Look at it again: vincent task diff ${id}`,
  });
}

export async function transcriptOf(
  { store }: Resources,
  task: TaskRecord,
  runId: number,
  query: Query<"task_transcript">,
): Promise<TranscriptPart> {
  const run = store.runs.get(runId);
  if (run?.task_id !== task.id) throw notFound(`task ${task.id} has no step run ${runId}`);
  if (!run.transcript_path) throw notFound(`step run ${runId} has no transcript`);
  const file = await serveTranscript(run.transcript_path, run.adapter, query);
  if (file) return file;
  throw notFound(`the transcript of step run ${runId} is not on disk`, {
    hint: "Those of archived tasks go after transcript_retention_days. A backup may have it.",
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

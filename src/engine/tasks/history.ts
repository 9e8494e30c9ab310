// A task's past, as its checkpoints hold it.
import { conflict, invalid } from "../../base/errors.ts";
import { type Checkpoint, findCheckpoint } from "../../git/checkpoints.ts";
import type { Repo } from "../../git/git.ts";
import type { Stretch } from "../../git/patch.ts";
import type { RunRecord } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { madePath } from "../../store/workspaces.ts";
import { saveCheckpoint } from "../../workspaces/checkpoints.ts";
import { repoOf } from "../../workspaces/workspace.ts";
import type { Services } from "../services.ts";
import { FOLLOW_UP } from "./position.ts";

/** A place that a task can be rewound to: just before a top-level step, a follow-up or a revision. */
export interface RewindPoint {
  /** Its first run, and the ids of the steps that ran as part of it. */
  first: RunRecord;
  stepIds: string[];
  checkpoint: string;
}

/** The runs that are the task's work, as against readying or shipping it. */
export function isWork({ kind }: RunRecord): boolean {
  return kind === "step" || kind === "repair" || kind === "revision" || kind === "sync";
}

/** Oldest first. */
export function rewindPoints(store: Store, task: TaskRecord): RewindPoint[] {
  if (!task.workspace.checkpoint_ref) return [];
  const runs = store.runs.standing(task.id).filter(isWork);
  const ran = runs.filter(({ transcript }) => transcript !== null);
  return [...Map.groupBy(runs, (run) => run.step_index).values()].flatMap((group) => {
    const first = group[0]!;
    // A gate or a fan-out has no checkpoint of its own.
    const checkpoint = group.find((run) => run.transcript)?.checkpoint_before ??
      ran.findLast((run) => run.id < first.id)?.checkpoint_after;
    const stepIds = [...new Set(group.filter(({ kind }) => kind !== "repair").map(labelOf))];
    return checkpoint && canRunAgain(task, first, runs) ? [{ first, stepIds, checkpoint }] : [];
  });
}

/** The workflow of a round is not kept, so only a lone prompt can be given again. */
function canRunAgain(task: TaskRecord, first: RunRecord, runs: RunRecord[]): boolean {
  const { id, step_index, step_id, kind, agent } = first;
  if (step_index < task.outline.length) return true;
  // The steps that followed a revision at a gate would lose their work, and not run again.
  if (runs.some((run) => run.id > id && run.step_index < step_index)) return false;
  const isPrompt = kind === "revision" || (step_id === FOLLOW_UP && agent !== null);
  return isPrompt && task.current_step === task.outline.length;
}

/** What a person calls a run's step. */
export function labelOf({ kind, step_id }: RunRecord): string {
  return kind === "step" ? step_id : kind;
}

/** What a step's attempts changed. Of a name that several follow-ups share, the last one's. */
export async function stepStretches(services: Services, task: TaskRecord, step: string) {
  const saved = services.store.runs.standing(task.id).filter((run) => run.checkpoint_before);
  const index = saved.findLast((run) => labelOf(run) === step)?.step_index;
  if (index === undefined) throw noSuchStep(task, step, saved.map(labelOf));
  const repo = repoOf(services, task.workspace);
  const stretches: Stretch[] = [];
  for (const run of saved.filter((run) => labelOf(run) === step && run.step_index === index)) {
    const from = await requireCheckpoint(repo, run.checkpoint_before!);
    // One that is running, or that a crash cut short, goes up to whatever was saved next.
    const next = run.checkpoint_after ?? saved.find(({ id }) => id > run.id)?.checkpoint_before ??
      (madePath(task.workspace) ? (await saveCheckpoint(services, task.workspace)).id : from.id);
    const { tree: to } = await requireCheckpoint(repo, next);
    if (stretches.at(-1)?.to === from.tree) stretches.at(-1)!.to = to;
    else stretches.push({ repo, from: from.tree, to });
  }
  return stretches;
}

export async function requireCheckpoint(repo: Repo, id: string): Promise<Checkpoint> {
  const checkpoint = await findCheckpoint(repo, id);
  if (checkpoint) return checkpoint;
  throw conflict(`${repo.path} does not have the checkpoint ${id.slice(0, 7)}`, {
    hint: "Checkpoints are under refs/vincent/, which a new clone of the repository lacks.",
  });
}

export function noSuchStep({ id }: TaskRecord, step: string, known: string[]) {
  const hint = known.length > 0
    ? `These have one: ${[...new Set(known)].join(", ")}`
    : "Checkpoints are saved in workflows that have an agent step.";
  return invalid(`task ${id} has no checkpoint from before a step "${step}"`, { hint });
}

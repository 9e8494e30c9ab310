import { existsSync } from "node:fs";
import { atField, conflict, invalid, messageOf, notFound } from "../base/errors.ts";
import { type Dirs, paths } from "../config/dirs.ts";
import type { Body, Output } from "../contract/operations.ts";
import { statePhrase } from "../display/states.ts";
import type { Resources } from "../engine/services.ts";
import { subjectOf } from "../engine/transition.ts";
import type { CommentRecord } from "../store/comments.ts";
import type { MessageRecord } from "../store/messages.ts";
import type { ProjectRecord } from "../store/projects.ts";
import type { RunRecord } from "../store/runs.ts";
import { Store } from "../store/store.ts";
import type { TaskRecord } from "../store/task-record.ts";
import { assertAbsolute } from "./backup/destination.ts";
import { extract, total } from "./backup/extract.ts";
import { DATABASE, placeOf, preciseTime, TRANSCRIPTS } from "./backup/format.ts";
import { stageIn } from "./backup/staging.ts";

type Request = Body<"task_import">;

/** A task as a backup has it. */
interface Kept {
  task: TaskRecord;
  snapshot: string;
  runs: RunRecord[];
  comments: CommentRecord[];
  messages: MessageRecord[];
  project: ProjectRecord;
  parent?: TaskRecord;
}

/** Copies one archived task out of a backup, whole or not at all. */
export async function importTask(
  resources: Resources,
  request: Request,
  signal: AbortSignal,
): Promise<Output<"task_import">> {
  const { store, dirs } = resources;
  const { path, task_id } = request;
  await atField("path", () => assertAbsolute(path));
  await using staging = await stageIn(dirs.data);
  const staged = { data: staging.path, config: staging.path };
  const folder = `${TRANSCRIPTS}/${task_id}`;
  const wanted = (name: string) => name === DATABASE || name.startsWith(`${folder}/`);
  const { manifest, sizes } = await atField(
    "path",
    () => extract(path, staged, { signal }, wanted),
  );
  sizes.delete(DATABASE);

  // Nothing is awaited from here on, so what is checked stays true.
  const kept = readKept(staged, request);
  if (!kept) {
    throw notFound(`${path} has no task ${task_id}`, {
      details: { reason: "task_not_in_backup" },
      field: "task_id",
    });
  }
  const project_id = admit(store, kept, request);
  const home = placeOf(folder, dirs);
  if (existsSync(home)) {
    throw refusal(task_id, "transcripts_present", `${home} already exists`, "Move it away first.");
  }
  const archivedAt = Date.now();
  const renumbered = kept.runs.some((run) => store.runs.get(run.id));
  if (sizes.size > 0) Deno.renameSync(placeOf(folder, staged), home);
  try {
    insert(resources, kept, { project_id, archived_at: archivedAt }, renumbered);
  } catch (error) {
    if (sizes.size > 0) Deno.renameSync(home, placeOf(folder, staged));
    throw error;
  }
  return {
    task_id,
    project_id,
    title: kept.task.title,
    step_runs: kept.runs.length,
    step_runs_renumbered: renumbered,
    transcript_files: sizes.size,
    transcript_bytes: total(sizes),
    archived_at: preciseTime(archivedAt),
    backup_schema_version: manifest.schema_version,
    backup_created_at: manifest.created_at,
  };
}

/** Opening the staged database migrates it. */
function readKept(staged: Dirs, { path, task_id }: Request): Kept | undefined {
  try {
    using backup = new Store(paths(staged).database);
    const task = backup.tasks.get(task_id);
    return task && {
      task,
      snapshot: backup.tasks.snapshot(task_id),
      runs: backup.runs.ofTask(task_id),
      comments: backup.comments.ofTask(task_id),
      messages: backup.messages.of({ task_id }),
      project: backup.projects.get(task.project_id)!,
      parent: task.parent_task_id === null ? undefined : backup.tasks.get(task.parent_task_id),
    };
  } catch (cause) {
    throw invalid(`cannot read the database in ${path}: ${messageOf(cause)}`, { cause });
  }
}

/** Gives the project that the task may join. */
function admit(store: Store, { task, project, parent }: Kept, request: Request): number {
  const { id, state } = task;
  if (store.tasks.get(id)) {
    throw refusal(id, "task_exists", "a task here has that id", `See it: vincent task show ${id}`);
  }
  if (state !== "archived") {
    const hint = "Only archived tasks can be imported; `vincent daemon restore` brings back all.";
    throw refusal(id, "not_archived", `the backup has it as ${statePhrase(state)}`, hint, {
      state,
    });
  }
  const target = store.projects.get(request.project_id ?? project.id);
  if (request.project_id === undefined && target?.name !== project.name) {
    const why = `its project, ${project.id} "${project.name}", is not here`;
    throw refusal(id, "project_mismatch", why, "Choose a project for it: --project ID");
  }
  if (!target) {
    throw notFound(`no project has the id ${request.project_id}`, {
      details: { reason: "project_not_found" },
    });
  }
  // In another installation the same id may belong to an unrelated task.
  const here = parent && store.tasks.get(parent.id);
  if (parent && (here?.created_at !== parent.created_at || here.project_id !== target.id)) {
    const why = `it is a lane of task ${parent.id}, which is not in project ${target.id}`;
    throw refusal(id, "parent_missing", why, `Import task ${parent.id} first.`);
  }
  return target.id;
}

function insert(
  { store }: Resources,
  { task, snapshot, runs, comments, messages }: Kept,
  change: Pick<TaskRecord, "project_id" | "archived_at">,
  renumber: boolean,
): void {
  store.transaction(() => {
    // The ids of other tasks may mean something else here.
    const alone = {
      source_chat_id: null,
      predecessors: [],
      builds_on: {},
      waits_for: [],
      tries: null,
    };
    const added = store.tasks.insert({ ...task, ...change, ...alone });
    store.workspaces.insert({
      ...task.workspace,
      id: undefined,
      project_id: change.project_id,
      container: null,
    });
    store.tasks.saveSnapshot(task.id, snapshot);
    const newIds = new Map<number | null, number>();
    for (const run of runs) {
      const copy = store.runs.insert({ ...run, id: renumber ? undefined : run.id, marker: null });
      newIds.set(run.id, copy.id);
      if (copy.agent) store.spend.restore(copy, change.project_id);
    }
    for (const comment of comments) store.comments.insert({ ...comment, id: undefined });
    for (const message of messages) {
      store.messages.insert({ ...message, id: undefined, run_id: newIds.get(message.run_id) });
    }
    store.events.append("task.restored", { id: task.id, title: task.title }, subjectOf(added));
  });
}

function refusal(id: number, reason: string, why: string, hint: string, more = {}) {
  const details = { action: "import", reason, ...more };
  return conflict(`cannot import task ${id}: ${why}`, {
    details,
    hint,
    field: reason === "project_mismatch" ? "project_id" : "task_id",
  });
}

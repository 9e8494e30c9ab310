// What a removed project still has outside the database. It is noted as the rows go, so that the
// next daemon finishes a removal that a crash has cut short.
import { messageOf } from "../base/errors.ts";
import { ownsBranch } from "../chats/worktrees.ts";
import { paths } from "../config/dirs.ts";
import { removeTree } from "../disk/tree.ts";
import { dropTaskBranch } from "../engine/actions/archive.ts";
import { removeTaskFiles } from "../engine/actions/delete.ts";
import type { Engine } from "../engine/engine.ts";
import { sweep } from "../runs/recovery.ts";
import type { ChatRecord } from "../store/chats.ts";
import type { RunRecord } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import type { TaskRecord } from "../store/task-record.ts";
import type { Workspace } from "../store/workspaces.ts";
import { dropCheckpoints } from "../workspaces/checkpoints.ts";
import {
  discardFiles,
  dropBranch,
  removeChatTranscripts,
  removeFolder,
} from "../workspaces/remove.ts";
import { hooksRecordOf } from "../workspaces/shared-hooks.ts";

const NOTE = "project_remains";

interface Remains {
  project: { id: number; path: string };
  tasks: Pick<TaskRecord, "id" | "workspace" | "pull_head">[];
  chats: { id: number; workspace: Workspace; ownsBranch: boolean }[];
  /** The runs that may have left processes. */
  marked: RunRecord[];
}

export function remainsOf(
  { runs }: Store,
  project: Remains["project"],
  tasks: TaskRecord[],
  chats: ChatRecord[],
): Remains {
  return {
    project,
    tasks: tasks.map(({ id, workspace, pull_head }) => ({ id, workspace, pull_head })),
    chats: chats.map((chat) => ({
      id: chat.id,
      workspace: chat.workspaces[0],
      ownsBranch: ownsBranch(chat),
    })),
    marked: [
      ...tasks.flatMap((task) => runs.marked({ task_id: task.id })),
      ...chats.flatMap((chat) => runs.marked({ chat_id: chat.id })),
    ],
  };
}

export function noteRemains(store: Store, remains: Remains): void {
  store.saveNote(NOTE, JSON.stringify([...noted(store), remains]));
}

/** After a crash. */
export async function finishRemovals(engine: Engine): Promise<void> {
  for (const remains of noted(engine.store)) {
    await removeRemains(engine, remains).catch((error) => {
      engine.log.warn("cannot finish removing a project", { error: messageOf(error) });
    });
  }
}

/** Only a crash has it tried again. What a failure leaves is for gc. */
export async function removeRemains(engine: Engine, remains: Remains): Promise<void> {
  const { store } = engine;
  try {
    await removeAll(engine, remains);
  } finally {
    const others = noted(store).filter(({ project }) => project.id !== remains.project.id);
    store.transaction(() => {
      store.saveNote(NOTE, JSON.stringify(others));
      // The note named the branches.
      store.erasure.begin();
    });
  }
}

async function removeAll(engine: Engine, { project, tasks, chats, marked }: Remains) {
  const { store, git, config, dirs, log } = engine;
  await sweep(store, marked);
  const repo = git.at(project.path);
  if (!await repo.exists()) {
    log.warn("the repository is not here, so it keeps its checkpoints and empty branches", project);
  }
  const dropsBranches = config().delete_empty_branch_on_archive;
  for (const task of tasks) {
    await discardFiles(engine, task.workspace, repo);
    if (dropsBranches) await dropTaskBranch(engine, task, { repo });
    await dropCheckpoints(repo, task.workspace);
    await removeTaskFiles(engine, task.id);
  }
  await removeTree(hooksRecordOf(engine, project.id));
  for (const { id, workspace, ownsBranch } of chats) {
    await discardFiles(engine, workspace, repo);
    if (dropsBranches && ownsBranch) await dropBranch(engine, workspace, { repo });
    await removeChatTranscripts(engine, id);
  }
  await removeFolder(log, paths(dirs).scratch, String(project.id));
}

function noted(store: Store): Remains[] {
  return JSON.parse(store.note(NOTE) ?? "[]");
}

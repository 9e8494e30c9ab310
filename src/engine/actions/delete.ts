import { chatRef } from "../../base/chat-id.ts";
import { conflict } from "../../base/errors.ts";
import { paths } from "../../config/dirs.ts";
import { statePhrase } from "../../display/states.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { isSettled } from "../../task/states.ts";
import { dropCheckpoints } from "../../workspaces/checkpoints.ts";
import { removeChatTranscripts, removeFolder } from "../../workspaces/remove.ts";
import { repoOf } from "../../workspaces/workspace.ts";
import type { Engine } from "../engine.ts";
import { requireTask } from "../lookup.ts";
import { currentLanes } from "../tasks/position.ts";
import { dropTaskBranch } from "./archive.ts";
import { waitsOf } from "../dependencies/waits.ts";

/**
 * Removes an archived task for good. Its events stay, less any output, as does a branch that is not
 * merged. Its row goes last, so that deleting it again finishes what a crash has cut short.
 */
export async function deleteTask(engine: Engine, id: number, withBranch: boolean) {
  const { store } = engine;
  const task = requireTask(store, id);
  assertDeletable(store, task);
  const { project_id, title } = task;
  const chats = store.chats.list({ task_id: id, archived: "all" });
  await removeTaskFiles(engine, id);
  await dropCheckpoints(repoOf(engine, task.workspace), task.workspace);
  for (const chat of chats) await removeChatTranscripts(engine, chat.id);
  const merged = { moves: task.landed?.moves };
  const branch = withBranch ? await dropTaskBranch(engine, task, { merged }) : undefined;
  store.transaction(() => {
    assertDeletable(store, requireTask(store, id));
    for (const { id, title } of chats) {
      store.events.append("chat.deleted", { id, title }, { project_id });
    }
    store.tasks.delete(id);
    store.erasure.begin();
    store.events.dropOutputOf(id);
    store.events.append("task.deleted", { id, title }, { project_id });
  });
  return branch;
}

function assertDeletable(store: Store, task: TaskRecord): void {
  const { id } = task;
  const refuse = (reason: string, why: string, hint: string) =>
    conflict(`cannot delete task ${id}: ${why}`, {
      details: { action: "delete", reason, state: task.state },
      hint,
    });
  if (task.state !== "archived") {
    const archive = `vincent task archive ${id}`;
    const hint = isSettled(task.state)
      ? `Archive it first: ${archive}`
      : `Cancel and archive it first: vincent task cancel ${id} && ${archive}`;
    throw refuse("not_archived", `it is ${statePhrase(task.state)}`, hint);
  }
  const lanes = store.tasks.children(id).map((lane) => lane.id);
  if (lanes.length > 0) {
    throw refuse(
      "has_lanes",
      "it has lanes",
      `Delete them first: vincent task delete ${lanes.join(" ")}`,
    );
  }
  const waiting = store.tasks.dependents().find((each) =>
    waitsOf(store, each).some(({ task_id }) => task_id === id)
  );
  if (waiting) {
    throw refuse(
      "has_successors",
      `task ${waiting.id} waits for it`,
      `Archive that task, or change what it comes after: vincent task edit ${waiting.id} --after ID`,
    );
  }
  if (task.source_chat_id !== null && store.chats.get(task.source_chat_id)) {
    throw refuse(
      "handoff_target",
      `chat ${chatRef(task.source_chat_id)} was handed off to it`,
      "The two stay on record together until their project is removed.",
    );
  }
  const parent = task.parent_task_id === null ? undefined : requireTask(store, task.parent_task_id);
  // A fan-out knows which lanes have run only by their tasks, and would start this one again.
  if (
    parent && !isSettled(parent.state) && currentLanes(store, parent).some((lane) => lane.id === id)
  ) {
    throw refuse(
      "lane_in_use",
      `it is a lane of task ${parent.id}, which is still at that fan-out`,
      `Delete it once task ${parent.id} has gone past that step, or is cancelled`,
    );
  }
}

/** Removes what a deleted task has in the data directory, other than its worktree. */
export async function removeTaskFiles({ dirs, log }: Engine, taskId: number): Promise<void> {
  await removeFolder(log, paths(dirs).transcripts, String(taskId));
  await removeFolder(log, paths(dirs).triggerProposals, String(taskId));
}

import { conflict, invalid, notFound } from "../../base/errors.ts";
import type { Body } from "../../contract/operations.ts";
import type { Comment } from "../../contract/tasks/review.ts";
import { requireTask } from "../../engine/lookup.ts";
import type { Services } from "../../engine/services.ts";
import { diffOf, staleTree } from "../../engine/tasks/work-product.ts";
import { changeComments } from "../../engine/transition.ts";
import type { CommentRecord } from "../../store/comments.ts";
import type { Store } from "../../store/store.ts";
import { openWork } from "../../task/extra-work.ts";
import { diffPath, visitLines } from "./lines.ts";

export function listComments(store: Store, taskId: number): Comment[] {
  return store.comments.ofTask(requireTask(store, taskId).id).map(commentJson);
}

export async function addComment(
  services: Services,
  taskId: number,
  { path: given, line, side = "new", body, tree }: Body<"task_comment_create">,
): Promise<Comment> {
  const { store } = services;
  const task = requireTask(store, taskId);
  assertNotBlank(body);
  let quote: string | undefined;
  let count = 0;
  const { path, exists } = await diffOf(services, task, async (worktree, shown) => {
    if (tree !== undefined && tree !== shown.tree) throw staleTree(task);
    const path = diffPath(worktree, given);
    const exists = await visitLines(worktree, shown, { path, side }, (text, at) => {
      if (at === line) quote = text;
      count = at;
    });
    return { path, exists };
  });
  const when = side === "old" ? " on the old side" : "";
  const hint = `See the files and their lines with: vincent task diff ${taskId}`;
  if (!exists) throw invalid(`task ${taskId} has no file ${path}${when}`, { hint });
  if (quote === undefined) {
    const end = count === 0 ? "it is empty" : `its last is ${count}`;
    throw invalid(`${path} has no line ${line}${when}: ${end}`, { hint });
  }
  const comment = { task_id: taskId, path, line, side, quote, body };
  return commentJson(
    changeComments(store, requireTask(store, taskId), () => store.comments.insert(comment)),
  );
}

/** One that was sent is open again, or no agent would ever read the new words. */
export function editComment(store: Store, taskId: number, id: number, body: string): Comment {
  const comment = changeable(store, taskId, id, "edited");
  assertNotBlank(body);
  if (body === comment.body) return commentJson(comment);
  return change(store, comment, { body, state: "open" });
}

export function deleteComment(store: Store, taskId: number, id: number): void {
  change(store, changeable(store, taskId, id, "removed"), { deleted: true });
}

export function restoreComment(store: Store, taskId: number, id: number): Comment {
  return change(store, requireComment(store, taskId, id), { deleted: false });
}

function assertNotBlank(body: string): void {
  if (!body.trim()) throw invalid("a comment must not be blank");
}

/** It may be a deleted one. */
function requireComment(store: Store, taskId: number, id: number): CommentRecord {
  const comment = store.comments.get(id);
  if (comment?.task_id === requireTask(store, taskId).id) return comment;
  throw notFound(`task ${taskId} has no comment ${id}`, {
    hint: `List them with: vincent task comments ${taskId}`,
  });
}

function changeable(store: Store, taskId: number, id: number, how: string): CommentRecord {
  const task = requireTask(store, taskId);
  const comment = requireComment(store, taskId, id);
  if (comment.deleted) throw notFound(`comment ${id} of task ${taskId} has been deleted`);
  if (!openWork(task, "revision")?.comments.includes(id)) return comment;
  throw conflict(`comment ${id} is part of the revision under way`, {
    details: { state: task.state },
    hint: `It can be ${how} once that has ended or been skipped`,
  });
}

function change(store: Store, { id, task_id }: CommentRecord, values: Partial<CommentRecord>) {
  const task = requireTask(store, task_id);
  return commentJson(changeComments(store, task, () => store.comments.update(id, values)!));
}

function commentJson({ task_id: _task, deleted: _deleted, ...comment }: CommentRecord): Comment {
  return comment;
}

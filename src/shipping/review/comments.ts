import { conflict, invalid, notFound } from "../../base/errors.ts";
import { headBytes, KIB } from "../../base/text.ts";
import type { Body } from "../../contract/operations.ts";
import type { Comment } from "../../contract/tasks/review.ts";
import { requireTask } from "../../engine/lookup.ts";
import type { Services } from "../../engine/services.ts";
import { diffOf, staleTree } from "../../engine/tasks/work-product.ts";
import { changeComments } from "../../engine/transition.ts";
import type { CommentRecord } from "../../store/comments.ts";
import type { Store } from "../../store/store.ts";
import { openWork } from "../../task/extra-work.ts";
import { diffPath, linesOf } from "./lines.ts";

/** A minified file is one line. */
const QUOTE_BYTES = 4 * KIB;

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
  if (!body.trim()) throw invalid("a comment must not be blank");
  const { path, lines } = await diffOf(services, task, async (worktree, shown) => {
    if (tree !== undefined && tree !== shown.tree) throw staleTree(task);
    const path = diffPath(worktree, given);
    return { path, lines: await linesOf(worktree, shown, { path, side }) };
  });
  const when = side === "old" ? " on the old side" : "";
  const hint = `See the files and their lines with: vincent task diff ${taskId}`;
  if (!lines) throw invalid(`task ${taskId} has no file ${path}${when}`, { hint });
  const text = lines[line - 1];
  if (text === undefined) {
    const end = lines.length === 0 ? "it is empty" : `its last is ${lines.length}`;
    throw invalid(`${path} has no line ${line}${when}: ${end}`, { hint });
  }
  const comment = { task_id: taskId, path, line, side, quote: headBytes(text, QUOTE_BYTES), body };
  return commentJson(
    changeComments(store, requireTask(store, taskId), () => store.comments.insert(comment)),
  );
}

export function deleteComment(store: Store, taskId: number, id: number): void {
  const task = requireTask(store, taskId);
  if (store.comments.get(id)?.task_id !== taskId) {
    throw notFound(`task ${taskId} has no comment ${id}`, {
      hint: `List them with: vincent task comments ${taskId}`,
    });
  }
  if (openWork(task, "revision")?.comments.includes(id)) {
    throw conflict(`comment ${id} is part of the revision under way`, {
      details: { state: task.state },
      hint: "It can be removed once that has ended or been skipped",
    });
  }
  changeComments(store, task, () => {
    store.comments.delete(id);
    store.erasure.begin();
  });
}

function commentJson({ task_id: _task, ...comment }: CommentRecord): Comment {
  return comment;
}

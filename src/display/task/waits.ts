import type { Task } from "../../contract/tasks/tasks.ts";
import { type Wait, type WaitReason, waitsOnPerson } from "../../task/dependencies.ts";
import { isSettled } from "../../task/states.ts";

const REASON_WORDS: Record<WaitReason, string> = {
  unfinished: "is not done",
  landing: "is landing",
  blocked: "is blocked",
  paused: "is paused",
  awaiting_gate: "needs review",
  awaiting_input: "has a question",
  aborted: "was cancelled",
  archived: "was archived without landing",
  held: "is held by a chat or an attached session",
  unpicked: "is one of several tries, and none is picked",
  unlanded: "has not landed",
};

/** `task 3`, or `tasks 3, 4 and 5` */
export function tasksNamed(ids: readonly number[]): string {
  if (ids.length === 1) return `task ${ids[0]}`;
  return `tasks ${ids.slice(0, -1).join(", ")} and ${ids.at(-1)}`;
}

/** `task 3 is blocked; task 4 is not done`, with what needs a person first. */
export function waitWords(waits: readonly Wait[]): string {
  const ordered = waits.toSorted((a, b) => Number(waitsOnPerson(b)) - Number(waitsOnPerson(a)));
  return ordered.map(({ task_id, reason }) => `task ${task_id} ${REASON_WORDS[reason]}`).join("; ");
}

/** `waits to start: task 3 is blocked`, or nothing for a task that no other holds up. */
export function waitLine({ waits_for, base_sha, state }: Task): string {
  if (waits_for.length === 0 || state === "archived" || (!base_sha && isSettled(state))) return "";
  return `waits to ${base_sha ? "land" : "start"}: ${waitWords(waits_for)}`;
}

/** It is queued behind a task that will not move until somebody acts. */
export function isHeldUp({ queued_reason, waits_for }: Task): boolean {
  return queued_reason === "dependency" && waits_for.some(waitsOnPerson);
}

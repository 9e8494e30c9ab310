import type { Comment } from "../../contract/tasks/review.ts";
import { describeTask, facts, section } from "../../engine/run/briefing.ts";
import type { ProjectRecord } from "../../store/projects.ts";
import type { TaskRecord } from "../../store/task-record.ts";

const BRIEF = `A person has reviewed the work done in this worktree for the task below, and asks \
for changes. Make every change that they ask for, and no others. Each comment quotes its line as it \
was when the comment was made; the file may have changed since, so go by the quoted text rather than \
the number. Do not approve, land or push the work: the person will look again, and what you change \
is committed for you. Finish with a short account of what you did about each point.`;

export interface Remark extends Comment {
  /**
   * Where its file has the quoted text now: the same line alone, or else up to two others. Only on
   * the new side of a file that exists.
   */
  nowAt?: readonly number[];
}

export function revisionPrompt(
  subject: { task: TaskRecord; project: ProjectRecord; worktree: { path: string } },
  remarks: readonly Remark[],
  instructions: string,
): string {
  const comments = remarks.map((remark) => section("comment", describe(remark)));
  const parts = [
    BRIEF,
    section("task", describeTask(subject)),
    comments.length > 0 && section("review-comments", comments.join("\n")),
    instructions.trim() && section("revision-instructions", instructions),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

function describe(remark: Remark): string {
  const { path, line, quote, body } = remark;
  return facts({
    file: path,
    line: `${line}${whereabouts(remark)}`,
    "quoted line": quote.trim() ? quote : "(a blank line)",
    comment: body.includes("\n") ? `\n${body}` : body,
  });
}

function whereabouts({ side, line, nowAt }: Remark): string {
  if (side === "old") return " (of the file as it was before the task)";
  if (!nowAt) return " (the file has since been moved or removed)";
  if (nowAt[0] === line) return "";
  return nowAt.length === 1 ? ` (now line ${nowAt[0]})` : " (it has since moved or changed)";
}

import type { ProjectRecord } from "../../store/projects.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { AGENT_FIXABLE } from "../../task/landing.ts";
import { fieldsOf } from "./context.ts";

// The parts of the prompts that the daemon writes itself.

export function describeTask(
  { task, project, worktree }: {
    task: TaskRecord;
    project: ProjectRecord;
    worktree: { path: string };
  },
): string {
  const fields = Object.entries(fieldsOf(task)).sort(([a], [b]) => a < b ? -1 : 1);
  return facts({
    id: task.id,
    title: task.title,
    description: task.description,
    fields: fields.map(([name, value]) => `\n  ${name}: ${value}`).join(""),
    workflow: task.workflow,
    project: `${project.name} (${project.path})`,
    branch: task.workspace.branch,
    "base branch": task.workspace.base_branch,
    worktree: worktree.path,
  });
}

/** `prompt` with why the task has just failed to land, which its agent cannot see from its files. */
export function withLandingFailure(
  prompt: string,
  { land_failure, workspace }: TaskRecord,
): string {
  if (!land_failure || !AGENT_FIXABLE.includes(land_failure.reason)) return prompt;
  const { reason, detail } = land_failure;
  const base = workspace.base_branch;
  const where = reason.endsWith("_failed")
    ? ` It was tried on a merge with ${base}, which may have commits that this worktree lacks.`
    : "";
  const told = `This task's work could not be landed on ${base}.${where}\n${detail.trimEnd()}`;
  return `${prompt.trimEnd()}\n\n${section("failed-landing", told)}\n`;
}

export function facts(values: Record<string, string | number | null | undefined>): string {
  return Object.entries(values)
    .filter(([, value]) => (value ?? "") !== "")
    .map(([name, value]) => `${name}: ${value}`.replace(": \n", ":\n"))
    .join("\n");
}

export function section(tag: string, text: string): string {
  return `<${tag}>\n${text}\n</${tag}>`;
}

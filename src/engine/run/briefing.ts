import type { ProjectRecord } from "../../store/projects.ts";
import type { TaskRecord } from "../../store/task-record.ts";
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

export function facts(values: Record<string, string | number | null | undefined>): string {
  return Object.entries(values)
    .filter(([, value]) => (value ?? "") !== "")
    .map(([name, value]) => `${name}: ${value}`.replace(": \n", ":\n"))
    .join("\n");
}

export function section(tag: string, text: string): string {
  return `<${tag}>\n${text}\n</${tag}>`;
}

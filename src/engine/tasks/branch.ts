import { invalid } from "../../base/errors.ts";
import { findBranchClash, isValidBranchName } from "../../git/branches.ts";
import type { Repo } from "../../git/git.ts";
import type { ProjectRecord } from "../../store/projects.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { renderBranch, slug } from "../../template/branch.ts";
import { TemplateError } from "../../template/error.ts";
import type { Resources } from "../services.ts";

export interface BranchFacts extends Pick<TaskRecord, "title" | "fields"> {
  base_branch: string;
  branch_name?: string;
}

interface BranchName {
  value: string;
  source: "task" | "project" | "config" | "default";
}

/** The branch of the task with this id. A name is never altered to fit. */
export function nameBranch(
  { config }: Resources,
  project: ProjectRecord,
  task: BranchFacts,
  id: number | "<id>",
): BranchName {
  if (task.branch_name) return { value: task.branch_name, source: "task" };
  const template = project.branch_template || config().branch_template;
  if (!template.trim()) return { value: defaultBranchName(id, task.title), source: "default" };
  const source = project.branch_template ? "project" : "config";
  try {
    const value = renderBranch(template, {
      ID: id,
      Title: task.title,
      BaseBranch: task.base_branch,
      Fields: task.fields,
      Project: { Name: project.name, Path: project.path, DefaultBranch: project.default_branch },
    });
    if (value) return { value, source };
    throw invalid(`the ${source} branch_template renders an empty branch name`);
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    throw invalid(`the ${source} branch_template failed: ${error.message}`);
  }
}

export function defaultBranchName(id: number | "<id>", title: string): string {
  return [`vincent/${id}`, slug(title)].filter(Boolean).join("-");
}

export async function assertLegalName(repo: Repo, name: string): Promise<void> {
  if (await isValidBranchName(repo, name)) return;
  throw invalid(`${JSON.stringify(name)} is not a valid branch name`, {
    hint: "Avoid spaces, a leading dash, and any of ~ ^ : ? * [ \\ .. @{",
  });
}

export async function assertUnusedName(repo: Repo, name: string): Promise<void> {
  const clash = await findBranchClash(repo, name);
  if (clash === undefined) return;
  const cause = clash === name ? "already exists" : `clashes with the existing branch "${clash}"`;
  throw invalid(`branch "${name}" ${cause} in ${repo.path}`, { hint: "Choose another name." });
}

export function assertUnclaimedName(
  store: Store,
  projectId: number,
  name: string,
): void {
  const owner = store.tasks.branchOwner(projectId, name);
  if (!owner) return;
  throw invalid(`branch "${name}" is already claimed by task ${owner.id}`, {
    field: "branch_name",
    details: { reason: "branch_claimed" },
    hint: "Choose another name, or archive that task.",
  });
}

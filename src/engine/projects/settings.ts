import { basename, isAbsolute } from "node:path";
import { invalid } from "../../base/errors.ts";
import { timestamp } from "../../base/time.ts";
import { worktreeAreas } from "../../workspaces/roots.ts";
import type { Project, ProjectSettings } from "../../contract/projects.ts";
import { branchCommit } from "../../git/branches.ts";
import { detectDefaultBranch, inspectCheckout } from "../../git/checkout.ts";
import { reattachWorktrees } from "../../git/worktree.ts";
import type { ProjectRecord } from "../../store/projects.ts";
import { branchTemplateFault } from "../../template/branch.ts";
import { askingGit, requireProject } from "../lookup.ts";
import type { Resources } from "../services.ts";

type Settings = Omit<ProjectRecord, "id" | "created_at" | "updated_at">;

export async function createProject(resources: Resources, request: ProjectSettings) {
  const { store } = resources;
  const settings = await askingGit(invalid, () => vet(resources, request));
  return save(resources, "project.created", settings, () => {
    const now = Date.now();
    return store.projects.insert({ ...settings, created_at: now, updated_at: now });
  });
}

export async function updateProject(
  resources: Resources,
  id: number,
  request: Partial<ProjectSettings>,
): Promise<ProjectRecord> {
  const { store, git } = resources;
  const before = requireProject(store, id);
  const vetted = await askingGit(invalid, () => vet(resources, request, before));
  if (vetted.path !== before.path) {
    const areas = worktreeAreas(resources);
    await askingGit(invalid, () => reattachWorktrees(git.at(vetted.path), areas));
  }
  // Another patch may have landed while git was answering, so only what this one names is taken.
  const changes = Object.entries(vetted).filter(([key]) => key in request);
  const project = { ...requireProject(store, id), ...Object.fromEntries(changes) };
  return save(resources, "project.updated", project, () => {
    return store.projects.update(id, { ...project, updated_at: Date.now() })!;
  });
}

export function projectJson({ store }: Resources, project: ProjectRecord): Project {
  return {
    ...project,
    slots_used: store.tasks.slotHolders().filter((task) => task.project_id === project.id).length,
    created_at: timestamp(project.created_at),
    updated_at: timestamp(project.updated_at),
  };
}

/** The settings that the request leads to. Git is asked only about what changes. */
async function vet(
  { git }: Resources,
  request: Partial<ProjectSettings>,
  current?: ProjectRecord,
): Promise<Settings> {
  const asked = { ...current, ...request };
  if (!isAbsolute(asked.path ?? "")) throw invalid(`path must be absolute, not "${asked.path}"`);
  const path = request.path === undefined ? asked.path! : await inspectCheckout(git, request.path);
  const name = (asked.name ?? basename(path)).trim();
  if (!name) throw invalid("name must not be empty");
  if (/[\p{Cc}\p{Cs}]/u.test(name)) throw invalid("name must be one line of printable text");

  const repo = git.at(path);
  const default_branch = asked.default_branch ?? await detectDefaultBranch(repo);
  if (default_branch === undefined) {
    throw invalid(`cannot tell the default branch of ${path}`, {
      hint: "Name it with --default-branch.",
    });
  }
  const changesBranch = request.path !== undefined || request.default_branch !== undefined;
  if (changesBranch && !await branchCommit(repo, default_branch)) {
    throw invalid(`default branch "${default_branch}" is not a local branch of ${path}`);
  }

  const branch_template = asked.branch_template?.trim() ? asked.branch_template : null;
  const fault = branch_template && branchTemplateFault(branch_template);
  if (fault) throw invalid(`branch_template: ${fault}`);
  return {
    path,
    name,
    default_branch,
    branch_template,
    default_workflow: asked.default_workflow?.trim() || null,
    max_parallel_tasks: asked.max_parallel_tasks ?? null,
  };
}

function save(
  { store, registry }: Resources,
  event: "project.created" | "project.updated",
  { id, name, path }: Settings & { id?: number },
  write: () => ProjectRecord,
): ProjectRecord {
  const others = store.projects.list().filter((project) => project.id !== id);
  const twin = others.find((project) => project.path === path);
  if (twin) throw invalid(`${path} is already registered, as project ${twin.id} (${twin.name})`);
  const namesake = others.find((project) => project.name === name);
  if (namesake) {
    throw invalid(
      `the name "${name}" is already taken by project ${namesake.id} (${namesake.path})`,
      {
        hint: "Choose another with --name.",
      },
    );
  }
  const project = store.transaction(() => {
    const project = write();
    store.events.append(event, { name }, { project_id: project.id });
    return project;
  });
  registry.setProjects(store.projects.list());
  return project;
}

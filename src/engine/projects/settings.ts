import { isAbsolute } from "node:path";
import { atField, invalid } from "../../base/errors.ts";
import { timestamp } from "../../base/time.ts";
import { expandHome } from "../../config/dirs.ts";
import { worktreeAreas } from "../../workspaces/roots.ts";
import type { Project, ProjectSettings } from "../../contract/projects.ts";
import { branchCommit } from "../../git/branches.ts";
import { inspectCheckout, repositoryName } from "../../git/checkout.ts";
import { type DefaultBranch, detectDefaultBranch } from "../../git/default-branch.ts";
import { reattachWorktrees } from "../../git/reattach.ts";
import { isWithin } from "../../git/registrations.ts";
import type { ProjectRecord } from "../../store/projects.ts";
import type { Store } from "../../store/store.ts";
import { branchTemplateFault } from "../../template/branch.ts";
import { askingGit, requireProject } from "../lookup.ts";
import type { Resources } from "../services.ts";
import { alreadyRegistered, assertNotMoved, assertNoTwin, assertSameRepository } from "./known.ts";

type Settings = Omit<ProjectRecord, "id" | "created_at" | "updated_at">;

/** `reason` is why its default branch was chosen, unless the request named that. */
export async function createProject(resources: Resources, request: ProjectSettings) {
  const { store, git } = resources;
  const { settings, detected } = await askingGit(invalid, () => vet(resources, request));
  assertUnique(store, settings);
  if (detected?.tracking) {
    const args = ["branch", "--track", "--", detected.name, detected.tracking];
    await askingGit(invalid, () => git.at(settings.path).must(args));
  }
  const project = save(resources, "project.created", settings, () => {
    const now = Date.now();
    return store.projects.insert({ ...settings, created_at: now, updated_at: now });
  });
  return { project, reason: detected?.reason };
}

export async function updateProject(
  resources: Resources,
  id: number,
  request: Partial<ProjectSettings>,
): Promise<ProjectRecord> {
  const { store, git } = resources;
  const before = requireProject(store, id);
  const { settings: vetted } = await askingGit(invalid, () => vet(resources, request, before));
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
  resources: Resources,
  request: Partial<ProjectSettings>,
  current?: ProjectRecord,
): Promise<{ settings: Settings; detected?: DefaultBranch }> {
  const { git, config } = resources;
  const asked = { ...current, ...request };
  const path = request.path === undefined
    ? asked.path!
    : await atField("path", () =>
      askingGit(invalid, () => vetPath(resources, request.path!, current)));
  const repo = git.at(path);
  if (asked.name === undefined) await assertNotMoved(resources, repo);
  const name = (asked.name ?? await repositoryName(repo)).trim();
  if (!name) throw invalid("name must not be empty", { field: "name" });
  if (/[\p{Cc}\p{Cs}]/u.test(name)) {
    throw invalid("name must be one line of printable text", { field: "name" });
  }

  const detected = asked.default_branch === undefined
    ? await detectDefaultBranch(repo, { mayAsk: config().fetch_base_branch })
    : undefined;
  const default_branch = asked.default_branch ?? detected?.name;
  if (default_branch === undefined) {
    throw invalid(`cannot tell the default branch of ${path}`, {
      field: "default_branch",
      hint: "Name it with --default-branch.",
    });
  }
  const changesBranch = request.path !== undefined || request.default_branch !== undefined;
  if (changesBranch && !detected && !await branchCommit(repo, default_branch)) {
    throw invalid(
      `default branch "${default_branch}" is not a local branch of ${path}`,
      { field: "default_branch" },
    );
  }

  const branch_template = asked.branch_template?.trim() ? asked.branch_template : null;
  const fault = branch_template && branchTemplateFault(branch_template);
  if (fault) throw invalid(`branch_template: ${fault}`, { field: "branch_template" });
  const settings = {
    path,
    name,
    default_branch,
    branch_template,
    default_workflow: asked.default_workflow?.trim() || null,
    max_parallel_tasks: asked.max_parallel_tasks ?? null,
  };
  return { settings, detected };
}

async function vetPath(resources: Resources, given: string, current?: ProjectRecord) {
  if (!isAbsolute(expandHome(given))) {
    throw invalid(`path must be absolute or start with ~/, not "${given}"`);
  }
  const path = await inspectCheckout(resources.git, expandHome(given));
  await assertNoTwin(resources, resources.git.at(path), current?.id);
  if (worktreeAreas(resources).some((area) => isWithin(area, path))) {
    throw invalid(`${path} is one of vincent's own worktrees`, {
      hint: "Give the path of your own checkout.",
    });
  }
  if (current && path !== current.path) {
    await assertSameRepository(resources, resources.git.at(path), current);
  }
  return path;
}

function assertUnique(store: Store, { id, name, path }: Settings & { id?: number }): void {
  const others = store.projects.list().filter((project) => project.id !== id);
  const twin = others.find((project) => project.path === path);
  if (twin) throw alreadyRegistered(path, twin);
  const namesake = others.find((project) => project.name === name);
  if (namesake) {
    throw invalid(
      `the name "${name}" is already taken by project ${namesake.id} (${namesake.path})`,
      {
        details: { reason: "name_taken", name },
        field: "name",
        hint: "Choose another with --name.",
      },
    );
  }
}

function save(
  { store, registry }: Resources,
  event: "project.created" | "project.updated",
  settings: Settings & { id?: number },
  write: () => ProjectRecord,
): ProjectRecord {
  assertUnique(store, settings);
  const project = store.transaction(() => {
    const project = write();
    store.events.append(event, { name: project.name }, { project_id: project.id });
    return project;
  });
  registry.setProjects(store.projects.list());
  return project;
}

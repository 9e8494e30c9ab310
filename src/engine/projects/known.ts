// Whether a repository is one that is registered already, there or where it used to be.
import { basename } from "node:path";
import { invalid } from "../../base/errors.ts";
import { plural, shellWord } from "../../base/text.ts";
import { entryAt } from "../../disk/lookup.ts";
import type { Repo } from "../../git/git.ts";
import { hasAnyCommit } from "../../git/objects.ts";
import { pointerIn } from "../../git/pointer.ts";
import { gitDirOf } from "../../git/progress.ts";
import { findCommit } from "../../git/refs.ts";
import { commonDirOf, isWithin } from "../../git/registrations.ts";
import type { ProjectRecord } from "../../store/projects.ts";
import type { Resources } from "../services.ts";

export function alreadyRegistered(path: string, { id, name }: ProjectRecord) {
  return invalid(`${path} is already registered, as project ${id} (${name})`);
}

/** Two worktrees of a bare repository are one project, or they would not take turns in it. */
export async function assertNoTwin({ store, git }: Resources, repo: Repo, self?: number) {
  const shared = async (each: Repo) => await Deno.realPath(await commonDirOf(await gitDirOf(each)));
  const own = await shared(repo);
  for (const project of store.projects.list().filter(({ id }) => id !== self)) {
    const theirs = await shared(git.at(project.path)).catch(() => undefined);
    if (theirs === own) throw alreadyRegistered(repo.path, project);
  }
}

/** Registered anew, a repository that has moved would leave its tasks cut off. */
export async function assertNotMoved(resources: Resources, repo: Repo): Promise<void> {
  for (const project of resources.store.projects.list()) {
    if (await resources.git.at(project.path).exists()) continue;
    if (!await resembles(resources, repo, project)) continue;
    const { id, name, path } = project;
    const here = shellWord(repo.path);
    throw invalid(
      `${repo.path} looks like project ${id} (${name}), which is no longer at ${path}`,
      {
        details: { reason: "project_moved" },
        hint: `If it has moved: vincent project edit ${id} --path ${here}\n` +
          `If this is another repository: vincent project add ${here} --name NAME`,
      },
    );
  }
}

/** Throws unless the project's tasks and chats can go on in `repo`, as it is the one that they know. */
export async function assertSameRepository(
  { store }: Resources,
  repo: Repo,
  { id, name, path }: ProjectRecord,
): Promise<void> {
  const starts = store.workspaces.starts(id);
  if (starts.length > 0 && !await hasAnyCommit(repo, starts)) {
    throw invalid(
      `${repo.path} is not the repository of project ${name}: ` +
        "it has none of the commits that its tasks and chats started from",
      {
        details: { reason: "unrelated_repository" },
        hint: "Give the place that it has moved to, or add this one as a new project.",
      },
    );
  }
  const shared = await Deno.realPath(await commonDirOf(await gitDirOf(repo)));
  let stranded = 0;
  for (const workspace of store.workspaces.onDisk().filter((each) => each.project_id === id)) {
    const gitDir = await pointerIn(workspace.path);
    if (gitDir && await entryAt(gitDir) && !isWithin(shared, await Deno.realPath(gitDir))) {
      stranded++;
    }
  }
  if (stranded === 0) return;
  throw invalid(
    `${repo.path} is a copy, and ${path} still holds the work of ` +
      `${plural(stranded, "worktree")} of project ${name}`,
    {
      details: { reason: "copied_repository" },
      hint: "Move the repository instead, or archive the project's tasks and chats first.",
    },
  );
}

/** It has the commit that the project's newest work started from or, with no work, its folder's name. */
async function resembles({ store }: Resources, repo: Repo, { id, path }: ProjectRecord) {
  const start = store.workspaces.newestStart(id);
  return start ? !!await findCommit(repo, start) : basename(path) === basename(repo.path);
}

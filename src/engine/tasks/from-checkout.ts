// A task that starts from what a person has in a checkout, committed or not.
import { isAbsolute } from "node:path";
import { invalid } from "../../base/errors.ts";
import { listPaths } from "../../git/errors.ts";
import type { Repo } from "../../git/git.ts";
import { gitDirOf, operationUnderWay } from "../../git/progress.ts";
import { currentBranch } from "../../git/refs.ts";
import { commonDirOf } from "../../git/registrations.ts";
import type { ProjectRecord } from "../../store/projects.ts";
import { newCheckpointRef, saveFiles } from "../../workspaces/checkpoints.ts";
import type { Resources } from "../services.ts";

/** The branch of a checkout of the project, which becomes the task's base. */
export async function branchAt(
  { git }: Resources,
  project: ProjectRecord,
  path: string,
): Promise<string> {
  const shared = async (repo: Repo) => await Deno.realPath(await commonDirOf(await gitDirOf(repo)));
  const checkout = git.at(path);
  if (
    !isAbsolute(path) || !await checkout.exists() ||
    await shared(checkout) !== await shared(git.at(project.path))
  ) {
    throw invalid(`${path} is not a checkout of project ${project.name}`);
  }
  const [branch, operation] = [await currentBranch(checkout), await operationUnderWay(checkout)];
  if (operation) {
    throw invalid(`a ${operation} is under way in ${path}`, { hint: "Finish or abort it first." });
  }
  if (branch) return branch;
  throw invalid(`${path} is on no branch, and a task needs one to land on`, {
    hint: "Make one with: git switch -c NAME",
  });
}

/** Saves its files, and gives a workspace that is to be made from them. */
export async function startFrom({ git }: Resources, project: ProjectRecord, path: string) {
  const checkpoint_ref = newCheckpointRef();
  const { head, left } = await saveFiles(git.at(project.path), git.at(path), checkpoint_ref);
  const warnings = left.length === 0 ? [] : [
    `the task starts without what looks like secrets, dependencies or large files: ${
      listPaths(left)
    }`,
  ];
  return { workspace: { state: "making", base_sha: head, checkpoint_ref } as const, warnings };
}

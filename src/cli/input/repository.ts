import { invalid, VincentError } from "../../base/errors.ts";
import type { Client } from "../../client/client.ts";
import type { Project } from "../../contract/projects.ts";
import { findMainCheckout, inspectCheckout } from "../../git/checkout.ts";
import { Git } from "../../git/git.ts";
import { currentBranch } from "../../git/refs.ts";
import { dirtyPaths } from "../../git/status.ts";
import { newMarker } from "../../process/marker.ts";
import { userEnvironment } from "../../process/self.ts";
import { enclosingCheckout, projectAt } from "./project.ts";

export interface Repository {
  /** Its main checkout. */
  path: string;
  /** The checkout that the current directory is in, which may be a linked worktree. */
  here: string;
  /** What the current directory has checked out, unless its HEAD is detached. */
  branch?: string;
  /** That checkout holds work that a task, which starts from a commit, will not see. */
  dirty: boolean;
}

/** The repository around the current directory. Throws unless tasks could run in it. */
export async function currentRepository(): Promise<Repository> {
  const git = new Git({ env: userEnvironment, marker: newMarker() });
  const checkout = await findMainCheckout(git, Deno.cwd());
  if (!checkout) {
    throw invalid(`${Deno.cwd()} is not in a git checkout, and a task needs one to branch from`, {
      hint: "Go to your repository, or see vincent work on one of its own with: vincent demo",
    });
  }
  const path = await inspectCheckout(git, checkout);
  const around = git.at(enclosingCheckout(Deno.realPathSync(".")) ?? path);
  // The top of a bare layout has a `.git` too, but no files of its own.
  const isBare = around.path !== path &&
    (await around.must(["rev-parse", "--is-bare-repository"])).text === "true";
  const here = isBare ? git.at(path) : around;
  const changed = await dirtyPaths(here);
  const branch = await currentBranch(here);
  return {
    path,
    here: here.path,
    branch,
    dirty: changed.some((file) => !file.startsWith(".vincent/")),
  };
}

/** The project at `path`, registered now if need be, under a name that is free. */
export async function ensureProject(client: Client, path: string, name?: string): Promise<Project> {
  const projects = await client.call("project_list");
  const known = projectAt(projects, path);
  if (known) return known;
  try {
    return await client.call("project_create", { body: { path, name } });
  } catch (error) {
    // Another `vincent do` may have got there first.
    const now = await client.call("project_list");
    if (now.length > projects.length) return ensureProject(client, path);
    if (!(error instanceof VincentError) || error.details?.reason !== "name_taken") throw error;
    const taken = new Set(now.map((project) => project.name));
    let number = 2;
    while (taken.has(`${error.details.name}-${number}`)) number++;
    return ensureProject(client, path, `${error.details.name}-${number}`);
  }
}

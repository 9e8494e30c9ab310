import { notFound } from "../../base/errors.ts";
import { didYouMean } from "../../base/suggest.ts";
import { shellWord } from "../../base/text.ts";
import type { Client } from "../../client/client.ts";
import type { Project } from "../../contract/projects.ts";
import { statOf } from "../../disk/lookup.ts";
import { absolutePath } from "./files.ts";

const SEPARATOR = Deno.build.os === "windows" ? "\\" : "/";

export const PROJECT_FLAG = "--project <project>";
export const A_PROJECT = "an id, a name or a path";

/** The project that an id, a name or a path stands for; by default, the current directory's. */
export async function resolveProject(client: Client, wanted?: string): Promise<Project> {
  const projects = await client.call("project_list");
  const found = projects.find(({ id }) => String(id) === wanted) ??
    projects.find(({ name }) => name === wanted) ??
    (wanted === "" ? undefined : projectAt(projects, wanted ?? "."));
  if (found) return found;
  if (wanted === undefined) {
    const here = absolutePath(".");
    const top = enclosingCheckout(here) ?? here;
    throw notFound(`${Deno.cwd()} is not in a registered project`, {
      hint: "Name one with --project, or register this repository with: " +
        `vincent project add ${top === here ? "." : shellWord(top)}`,
    });
  }
  const isPath = /^\.|[\\/]/.test(wanted);
  if (isPath && statOf(absolutePath(wanted))?.isDirectory) {
    throw notFound(`${absolutePath(wanted)} is not in a registered project`, {
      hint: "Register its repository with: vincent project add PATH",
    });
  }
  const suggestion = didYouMean(wanted, projects.map(({ name }) => name));
  throw notFound(`project "${wanted}" not found${suggestion}`, {
    hint: "List the projects with: vincent project ls",
  });
}

/** For a `--project` that only narrows or widens a listing. */
export async function optionalProjectId(client: Client, wanted: string | undefined) {
  return wanted === undefined ? undefined : (await resolveProject(client, wanted)).id;
}

/** The project whose repository holds `path`, in its main checkout or in any worktree. */
export function projectAt(projects: readonly Project[], path: string): Project | undefined {
  const directory = absolutePath(path);
  const checkout = statOf(directory) && enclosingCheckout(directory);
  const repository = checkout && repositoryOf(checkout);
  return projects.find((project) => project.path === directory) ??
    projects.find((project) => repository && repositoryOf(project.path) === repository) ??
    // A bare layout that has moved is named by its former top.
    projects.find((project) =>
      !statOf(directory) && project.path.startsWith(directory + SEPARATOR)
    );
}

/**
 * What an agent is asked, with a closing line if it was asked in a subfolder of `project`. The
 * agent starts at the top of its worktree, and would not know what "here" or "./a.ts" means.
 */
export function withSubfolder(request: string, project: Project | false): string {
  const here = absolutePath(".");
  const checkout = enclosingCheckout(here);
  if (!project || !checkout || repositoryOf(checkout) !== repositoryOf(project.path)) {
    return request;
  }
  const folder = here.slice(checkout.length + 1).split(SEPARATOR);
  if (folder[0] === "" || folder[0] === ".git") return request;
  const line = `This was asked from the folder \`${folder.join("/")}\` of the repository.`;
  return request.trim() ? `${request.trimEnd()}\n\n${line}` : line;
}

/** The top of the main checkout or worktree that a real path is in. */
export function enclosingCheckout(directory: string): string | undefined {
  if (statOf(`${directory}/.git`)) return directory;
  const parent = absolutePath(`${directory}/..`);
  return parent.length < directory.length ? enclosingCheckout(parent) : undefined;
}

/**
 * The git directory that a checkout shares with its worktrees. Reading it from the files spares
 * most commands the permission to run programs.
 */
function repositoryOf(checkout: string): string | undefined {
  const entry = statOf(`${checkout}/.git`);
  if (!entry) return undefined;
  if (entry.isDirectory) return absolutePath(`${checkout}/.git`);
  const own = follow(checkout, ".git");
  return statOf(`${own}/commondir`) ? follow(own, "commondir") : own;
}

/** Where one of git's pointer files leads. */
function follow(directory: string, file: string): string {
  const target = Deno.readTextFileSync(`${directory}/${file}`).replace(/^gitdir: /, "").trim();
  return absolutePath(/^([a-z]:)?[\\/]/i.test(target) ? target : `${directory}/${target}`);
}

import { join } from "node:path";
import { paths } from "../../config/dirs.ts";
import { withFirstOnPath } from "../../config/environment.ts";
import { statOf } from "../../disk/lookup.ts";
import { writeAtomically } from "../../disk/write.ts";
import { gitDirOf } from "../../git/progress.ts";
import { commonDirOf, isWithin, registeredWithin } from "../../git/registrations.ts";
import type { Workspace } from "../../store/workspaces.ts";
import { knownRoots } from "../../workspaces/roots.ts";
import type { WorkspaceServices } from "../../workspaces/workspace.ts";
import { globalSettings, GUARD_VARIABLE, type Guarded, type GuardedRepo } from "./guarded.ts";
import gitScript from "../../../embedded/git-guard.sh" with { type: "text" };
import start from "../../../embedded/guard-start.sh" with { type: "text" };
import rmScript from "../../../embedded/rm-guard.sh" with { type: "text" };

/** Writes the guarded `git` and `rm`, in a folder of `binDir` that only agents have on their PATH. */
export function installGitGuard(binDir: string): void {
  const folder = guardFolder(binDir);
  Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeAtomically(join(folder, "git"), start + gitScript, 0o700);
  writeAtomically(join(folder, "rm"), start + rmScript, 0o700);
  // Only Git Bash runs a script. Started by this name, the program guards git for other shells.
  const program = join(binDir, "vincent.exe");
  if (statOf(program) && !statOf(join(folder, "git.exe"))) {
    Deno.linkSync(program, join(folder, "git.exe"));
  }
}

/** The environment of an agent on the host, with its git guarding the repositories of `workspaces`. */
export async function withGitGuard(
  services: WorkspaceServices,
  workspaces: readonly Workspace[],
  env: Record<string, string>,
): Promise<Record<string, string>> {
  const repos = await Promise.all(workspaces.map((workspace) => describe(services, workspace)));
  const since = Math.floor(Date.now() / 1000);
  const guarded: Guarded = { repos, settings: globalSettings(env), since };
  return {
    ...withFirstOnPath(env, guardFolder(paths(services.dirs).bin)),
    [GUARD_VARIABLE]: JSON.stringify(guarded),
    VINCENT_GUARDED_REPOS: repos.map(({ commonDir }) => commonDir).join("\n"),
  };
}

async function describe(
  { store, git, dirs }: WorkspaceServices,
  workspace: Workspace,
): Promise<GuardedRepo> {
  const { path, branch, base_branch, project_id, task_id, chat_id } = workspace;
  const task = task_id === null ? undefined : store.tasks.get(task_id);
  const root = task && store.tasks.get(store.tasks.rootOf(task));
  const bases = [
    base_branch,
    store.projects.get(project_id)!.default_branch,
    root?.workspace.base_branch,
  ];
  const commonDir = await Deno.realPath(await commonDirOf(await gitDirOf(git.at(path))));
  const worktree = await Deno.realPath(path);
  const roots = await Promise.all(
    knownRoots({ store, dirs }).map((root) => Deno.realPath(root).catch(() => root)),
  );
  const linked = (await registeredWithin(git.at(path), "/")).map(({ path }) => path);
  const owner = task ?? (chat_id === null ? undefined : store.chats.get(chat_id));
  return {
    // As git prints it.
    commonDir: Deno.build.os === "windows" ? commonDir.replaceAll("\\", "/") : commonDir,
    worktree,
    others: [...roots, ...linked.filter((path) => !roots.some((root) => isWithin(root, path)))],
    begun: Math.floor((owner?.created_at ?? Date.now()) / 1000),
    branch,
    bases: [...new Set(bases)].filter((base): base is string => !!base && base !== branch),
  };
}

function guardFolder(binDir: string): string {
  return join(binDir, "agents");
}

// What a program in a workspace's sandbox may do with each path.
import { join, resolve } from "node:path";
import { homeDirectory, paths } from "../../config/dirs.ts";
import { entriesIn, statOf } from "../../disk/lookup.ts";
import type { Repo } from "../../git/git.ts";
import { gitDirOf } from "../../git/progress.ts";
import { commonDirOf, isWithin, registeredWithin } from "../../git/registrations.ts";
import { type Layout, layOut, type Rule } from "../../process/sandbox/rules.ts";
import { sshRules } from "../../process/sandbox/ssh.ts";
import type { Workspace } from "../../store/workspaces.ts";
import type { SandboxSettings } from "../../workflow/sandbox.ts";
import { worktreeAreas } from "../roots.ts";
import { repoOf, type WorkspaceServices } from "../workspace.ts";
import { homeFolders } from "./home.ts";

/** The program that a sandbox is for. */
export interface Occupant {
  /** Its own, the main one first. */
  workspaces: readonly Workspace[];
  env: Record<string, string>;
  /** Whatever its agent goes by. A check has none. */
  agentNames: string[];
  /** More folders that are its own. The writable ones are made if they are missing. */
  writable: string[];
  readable: string[];
  /** More files that it must not change. */
  protected: string[];
}

export async function sandboxLayout(
  services: WorkspaceServices,
  settings: SandboxSettings,
  occupant: Occupant,
): Promise<Layout> {
  const { env, workspaces, agentNames } = occupant;
  const isStrict = settings.mode === "strict";
  const home = env.HOME || homeDirectory();
  const { needed, writable, secret } = homeFolders(home, env, agentNames);
  const expand = expansion(services, workspaces[0]!, home);
  const opened = [...occupant.writable, ...settings.writable.map(expand)];
  await Promise.all([...opened, ...isStrict ? needed : []].map(provide));
  const own = await Promise.all(workspaces.map((workspace) => ownRules(services, workspace)));
  return await layOut(isStrict ? "read" : "write", [
    // In any mode, as the home may itself be a checkout.
    ...give("write", [...needed, ...writable]),
    ...isStrict ? [...give("protect", [home]), ...give("hidden", secret)] : [],
    ...give("protect", [...await checkouts(services), ...occupant.protected]),
    ...await sshRules(home),
    ...await installationRules(services, isStrict),
    ...own.flat(),
    ...give("read", occupant.readable),
    ...give("write", opened),
    ...give("hidden", settings.hidden.map(expand)),
  ]);
}

function give(access: Rule["access"], paths: readonly string[]): Rule[] {
  return paths.map((path) => ({ path, access }));
}

/** Only what exists can be mounted. What cannot be made is left to the program that needs it. */
function provide(folder: string): Promise<void> {
  return Deno.mkdir(folder, { recursive: true, mode: 0o700 }).catch(() => {});
}

function expansion(services: WorkspaceServices, workspace: Workspace, home: string) {
  const starts: Record<string, string> = {
    "~": home,
    $VINCENT_CONFIG_DIR: services.dirs.config,
    $VINCENT_PROJECT_PATH: repoOf(services, workspace).path,
  };
  return (path: string) => resolve(path.replace(/^[^/]+/, (start) => starts[start] ?? start));
}

/** Every project's checkout and repository, and the worktrees that the user has linked to it. */
async function checkouts({ store, git, dirs }: WorkspaceServices): Promise<string[]> {
  const data = await Deno.realPath(dirs.data);
  const ofProject = async (repo: Repo) => {
    const linked = (await registeredWithin(repo, "/")).map(({ path }) => path);
    const repository = await commonDirOf(await gitDirOf(repo));
    return [repo.path, repository, ...linked.filter((path) => !isWithin(data, path))];
  };
  // A project that is broken or gone must not stop the work of the others.
  const found = store.projects.list().map(({ path }) =>
    ofProject(git.at(path)).catch(() => [path])
  );
  return (await Promise.all(found)).flat();
}

/**
 * A hidden file would come back when the daemon replaced it, so the data directory is hidden whole.
 * Worktrees stay in sight, or git would take them for gone and prune them.
 */
async function installationRules(services: WorkspaceServices, isStrict: boolean) {
  const { dirs, config } = services;
  const areas = worktreeAreas(services);
  const own = paths(dirs);
  const backupDir = config().backup.dir;
  const backups = (backupDir ? await entriesIn(backupDir).catch(() => []) : [])
    .filter(({ name }) => name.startsWith("vincent-backup-")).map(({ name }) =>
      join(backupDir, name)
    );
  await Promise.all([join(dirs.data, "landings"), own.scratch].map(provide));
  return [
    // Each may be a link to somewhere else.
    ...give("read", [dirs.config, own.configFile, own.workflows, own.triggers]),
    ...give("hidden", [dirs.data, own.transcripts, ...backups]),
    ...give("read", [own.bin, own.daemonInfo, own.lock, ...areas]),
    ...give(isStrict ? "read" : "write", [own.scratch]),
  ];
}

/** With only parts of the repository writable, rebase, stash and fetch would break. */
async function ownRules({ git }: WorkspaceServices, { path }: Workspace): Promise<Rule[]> {
  const worktree = git.at(path);
  const repository = await commonDirOf(await gitDirOf(worktree));
  return [
    ...give("write", [path, repository]),
    // The submodules of the user's checkout. A worktree has its own.
    ...give("protect", [join(repository, "modules")]),
    ...give("copy", await hooksOf(worktree, repository)),
  ];
}

/** As copies, the user's hooks still run, and an installer that replaces them succeeds. */
async function hooksOf(worktree: Repo, repository: string): Promise<string[]> {
  const { lines } = await worktree.run(["config", "--type=path", "--get-all", "core.hooksPath"]);
  const configured = lines.map((line) => resolve(worktree.path, line))
    .filter((folder) => !isWithin(worktree.path, folder) && !isWithin(folder, repository));
  const found = [join(repository, "hooks"), ...configured].map(async (folder) => {
    await provide(folder);
    // A device, as /dev/null is, turns hooks off.
    const entries = await Array.fromAsync(Deno.readDir(folder)).catch(() => undefined);
    const links = entries?.filter(({ isSymlink }) => isSymlink).map(({ name }) =>
      join(folder, name)
    );
    return links ? [folder, ...links.filter((link) => statOf(link)?.isFile)] : [];
  });
  return (await Promise.all(found)).flat();
}

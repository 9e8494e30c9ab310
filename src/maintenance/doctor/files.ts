// The groups of the report that are read from the file system.
import { statfs } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { messageOf } from "../../base/errors.ts";
import { shellWord } from "../../base/text.ts";
import { timestamp } from "../../base/time.ts";
import { type Dirs, paths } from "../../config/dirs.ts";
import { loadStrictly, readConfigFile } from "../../config/load.ts";
import type { Report } from "../../contract/maintenance/doctor.ts";
import type { Orphan } from "../../contract/maintenance/gc.ts";
import { statOf } from "../../disk/lookup.ts";
import { namesIn, treeBytes } from "../../disk/tree.ts";
import type { ProjectRecord } from "../../store/projects.ts";
import type { Workspace } from "../../store/workspaces.ts";
import { readLogEnd } from "../log-file.ts";

const LOG_LINES = 20;

/** The file as it is now, which a daemon that kept its earlier settings has refused too. */
export function examinePaths(dirs: Dirs, search_path: string): Report["paths"] {
  const { configFile } = paths(dirs);
  let config_error: string | undefined;
  try {
    loadStrictly(configFile, readConfigFile(configFile));
  } catch (error) {
    config_error = messageOf(error);
  }
  return {
    config_dir: dirs.config,
    data_dir: dirs.data,
    search_path,
    config_file: configFile,
    config_file_exists: statOf(configFile) !== undefined,
    config_parses: config_error === undefined,
    config_error,
    config_permissions: [...looseMode(dirs.config, "0700"), ...looseMode(configFile, "0600")],
  };
}

function looseMode(path: string, expected_mode: string): Report["paths"]["config_permissions"] {
  const bits = (statOf(path)?.mode ?? 0) & 0o777;
  if (Deno.build.os === "windows" || (bits & 0o077) === 0) return [];
  const remediation = `chmod ${expected_mode} ${/^[\w./-]+$/.test(path) ? path : shellWord(path)}`;
  return [{ path, mode: bits.toString(8).padStart(4, "0"), expected_mode, remediation }];
}

export function examineLog(dirs: Dirs): Report["log"] {
  const path = paths(dirs).logFile;
  const info = statOf(path);
  const file = {
    path,
    exists: info !== undefined,
    size_bytes: info?.size ?? 0,
    mod_time: info?.mtime ? timestamp(info.mtime.getTime()) : null,
  };
  try {
    return { ...file, tail: readLogEnd(path, LOG_LINES)?.lines ?? [] };
  } catch (error) {
    return { ...file, tail: [], error: messageOf(error) };
  }
}

/** `roots` begins with that of new worktrees. Only a daemon knows the rest. */
export async function examineStorage(
  roots: string[],
  listOrphans?: () => Promise<Orphan[]>,
  workspaces: readonly Workspace[] = [],
  projects: readonly ProjectRecord[] = [],
): Promise<Report["storage"]> {
  const areas = [...new Set(roots)].map((root) => join(root, "worktrees"));
  const root = areas[0]!;
  const storage: Report["storage"] = {
    worktrees_dir: root,
    ...await diskSpace(root),
    worktree_count: 0,
    worktree_bytes: (await Promise.all(areas.map(treeBytes))).reduce((sum, bytes) => sum + bytes),
    orphans_known: false,
    orphans: [],
    missing_worktrees: workspaces.flatMap(ifMissing),
    missing_repositories: projects.filter(({ path }) => !statOf(join(path, ".git")))
      .map(({ path, name, id }) => ({ path, name, id })),
  };
  try {
    storage.worktree_count = (await Promise.all(areas.map(namesIn))).flat().length;
    if (!listOrphans) return storage;
    return { ...storage, orphans_known: true, orphans: (await listOrphans()).map(reported) };
  } catch (error) {
    return { ...storage, scan_error: messageOf(error) };
  }
}

/** One that is `lost` is known to be gone, and is made again when work goes on. */
function ifMissing({ kind, state, path, task_id, chat_id }: Workspace) {
  const isMissing = kind !== "scratch" && state === "made" && !statOf(join(path, ".git"));
  return isMissing ? [{ path, kind, id: (task_id ?? chat_id)! }] : [];
}

function reported({ path, kind, bytes, task_id, skip_reason: skip }: Orphan) {
  return { name: basename(path), path, kind, size_bytes: bytes, task_id: task_id ?? 0, skip };
}

/** Of the disk that holds `path`, or will once it is made. */
async function diskSpace(path: string) {
  while (!statOf(path) && path !== dirname(path)) path = dirname(path);
  try {
    const { bsize, bavail, blocks } = await statfs(path);
    return { disk_free_bytes: bavail * bsize, disk_total_bytes: blocks * bsize };
  } catch (error) {
    return { disk_free_bytes: 0, disk_total_bytes: 0, disk_error: messageOf(error) };
  }
}

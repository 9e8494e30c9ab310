import { resolve } from "node:path";
import type { BaseRefresh } from "../contract/tasks/tasks.ts";
import type { Database } from "./database.ts";
import { Table } from "./table.ts";

/** A worktree, with its branch, ports and container, from before it is made until its owner goes. */
export interface Workspace {
  id: number;
  /** A scratch one is where a task's work is merged or its base is tried. It holds nobody's work. */
  kind: "task" | "chat" | "scratch";
  project_id: number;
  task_id: number | null;
  chat_id: number | null;
  /**
   * `making`: whatever is at its path is our own unfinished work. `lost`: it had vanished when a
   * person retried. That of a chat which works in another's stays `absent`, and names the branch.
   */
  state: "absent" | "making" | "made" | "lost";
  /** Relative to the data directory if it is in there, and else absolute. */
  folder: string;
  /** Where it is, or would be. */
  path: string;
  branch: string;
  base_branch: string;
  /** Where the branch starts. Set once the branch is ours. */
  base_sha: string | null;
  base_refresh: BaseRefresh | null;
  /** Commits that may stand in place of `base_sha`, oldest first: the newest that it has does. */
  starts: string[];
  /** The first of its ten. */
  port: number | null;
  /** Set while it may have a container. Only one with a `recipe`, what it was made from, is reused. */
  container: {
    runtime: string;
    recipe?: string;
    pod?: { name: string; context: string; namespace: string };
  } | null;
  /** Leads to its newest checkpoint, and from there to all others. */
  checkpoint_ref: string | null;
  /** Set until its files and branch have gone from one checkpoint to the other. */
  restoring: { from: string; to: string } | null;
}

/** The path of a worktree that has been made and not removed. */
export function madePath({ state, path }: Workspace): string | null {
  return state === "made" || state === "lost" ? path : null;
}

const ON_DISK = "INDEXED BY workspaces_on_disk WHERE state <> 'absent'";

export class Workspaces extends Table<Workspace> {
  constructor(db: Database, dataDir: string) {
    super(db, "workspaces", {
      base_refresh: "json",
      starts: "json",
      container: "json",
      restoring: "json",
      path: ({ folder }) => resolve(dataDir, folder),
    });
  }

  ofTask(taskId: number, kind: "task" | "scratch" = "task"): Workspace | undefined {
    return this.select("WHERE task_id = ? AND kind = ?", taskId, kind)[0];
  }

  /** Its own project's first. */
  ofChat(chatId: number): Workspace[] {
    return this.select("WHERE chat_id = ? ORDER BY id", chatId);
  }

  /** Those that have files, even if they are only half made. */
  onDisk(): Workspace[] {
    return this.select(`${ON_DISK} ORDER BY id`);
  }

  withPods(): Workspace[] {
    return this.select(`${ON_DISK} AND container ->> 'pod' NOTNULL ORDER BY id`);
  }

  scratchesOnDisk(): Workspace[] {
    return this.select(`${ON_DISK} AND kind = 'scratch' ORDER BY id`);
  }

  /** Those in the middle of a rewind. */
  restoring(): Workspace[] {
    return this.select(`${ON_DISK} AND restoring NOTNULL ORDER BY id`);
  }

  /** The folders of tasks and chats that have files. */
  folders(): string[] {
    return this.db.column(`SELECT folder FROM workspaces ${ON_DISK} AND kind <> 'scratch'`);
  }

  isBranchOfChat(projectId: number, branch: string): boolean {
    const sql = "SELECT 1 FROM workspaces WHERE project_id = ? AND branch = ? AND kind = 'chat'";
    return this.db.column(sql, projectId, branch).length > 0;
  }

  /** The commit that a project's newest branch started from. */
  newestStart(projectId: number): string | undefined {
    const sql = "SELECT base_sha FROM workspaces WHERE project_id = ? AND base_sha NOTNULL";
    return this.db.column<string>(`${sql} ORDER BY id DESC LIMIT 1`, projectId)[0];
  }

  /** Every commit that a branch of the project started from. */
  starts(projectId: number): string[] {
    const sql =
      "SELECT DISTINCT base_sha FROM workspaces WHERE project_id = ? AND base_sha NOTNULL";
    return this.db.column(sql, projectId);
  }

  ports(): number[] {
    return this.db.column("SELECT port FROM workspaces WHERE port NOTNULL");
  }
}

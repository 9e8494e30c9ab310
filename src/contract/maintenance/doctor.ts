import { TASK_STATES } from "../../task/states.ts";
import { SANDBOX_MODES } from "../../workflow/sandbox.ts";
import { AgentSummary } from "../agents.ts";
import { Info } from "../daemon.ts";
import type { Operation } from "../operation.ts";
import { Count, query, Time } from "../values.ts";
import { BackupStatus } from "./backup.ts";
import { LandedSpace, OrphanKind, SkipReason } from "./gc.ts";
import { UpdateReport } from "./update.ts";
import * as z from "zod";

const Text = z.string();
const Flag = z.boolean();
const State = z.enum(TASK_STATES);
const Known = Flag.meta({ description: "False when no daemon was there to ask" });

const SkillStatus = z.object({
  name: Text,
  description: Text.optional(),
  shipped_version: Text,
  installed_version: Text.optional(),
  state: z.enum(["absent", "current", "older", "newer", "differs", "unreadable"]),
  store_path: Text,
  links: z.array(z.object({ agent: Text, adapter: Text.optional(), path: Text, symlink: Flag })),
  message: Text.optional(),
});
export type SkillStatus = z.infer<typeof SkillStatus>;

const Report = z.object({
  generated_at: Time,
  problems: z.array(z.object({
    group: z.enum([
      "paths",
      "daemon",
      "database",
      "tasks",
      "backup",
      "storage",
      "sandbox",
      "kubernetes",
    ]),
    message: Text,
  })),
  paths: z.object({
    config_dir: Text,
    data_dir: Text,
    search_path: Text.meta({ description: "The PATH on which agents were looked for" }),
    config_file: Text,
    config_file_exists: Flag,
    config_parses: Flag,
    config_error: Text.optional(),
    config_permissions: z.array(
      z.object({ path: Text, mode: Text, expected_mode: Text, remediation: Text }),
    ),
  }),
  daemon: z.object({
    status: z.enum(["running", "not_running", "unresponsive"]),
    pid: Count.optional(),
    port: Count.optional(),
    started_at: Time.nullable(),
    uptime_seconds: Count,
    version: Text.optional(),
    detail: Text.optional(),
  }),
  log: z.object({
    path: Text,
    exists: Flag,
    size_bytes: Count,
    mod_time: Time.nullable(),
    tail: z.array(Text),
    error: Text.optional(),
  }),
  database: Info.shape.database.extend({
    known: Known,
    schema_version: Count,
    newest_migration: Count,
    integrity_check: Text.optional(),
    table_rows: z.record(Text, Count).optional(),
    oldest_event_at: Time.nullable(),
    workflow_snapshot_bytes: Count,
    write_error: Text.optional(),
    error: Text.optional(),
  }),
  agents: z.array(
    AgentSummary.omit({ quota: true }).extend({
      login_hint: Text.optional().meta({ description: "How to log in, if it is not" }),
    }),
  ),
  github: z.object({
    enabled: Flag,
    gh_found: Flag,
    search_path: Text.optional().meta({ description: "The PATH on which gh was not found" }),
    gh_path: Text.optional(),
    gh_version: Text.optional(),
    gh_authenticated: Flag,
    token_var: Text.optional(),
    via: z.enum(["gh", "token"]).optional(),
    reason: z.enum(["disabled", "no_credential"]).optional(),
    usable: Flag,
    message: Text.optional(),
  }),
  sandbox: z.object({
    mode: z.enum(SANDBOX_MODES),
    applies: Flag.meta({ description: "False if the machine has no sandbox for the mode" }),
    program: Text.optional(),
    fault: Text.optional().meta({ description: "Why the mode has no sandbox" }),
    fix: Text.optional().meta({ description: "How to get one" }),
  }),
  container: z.object({
    enabled: Flag,
    image: Text.optional(),
    runtime: Text,
    available: Flag,
    supported: Flag,
    message: Text.optional(),
  }),
  kubernetes: z.object({
    context: Text,
    namespace: Text,
    image: Text.optional(),
    has_rights: Flag,
    agents: z.array(Text).optional().meta({ description: "Those in the image, if it was tried" }),
    fault: Text.optional(),
  }).optional(),
  skills: z.array(SkillStatus),
  update: UpdateReport,
  backup: BackupStatus,
  storage: z.object({
    worktrees_dir: Text,
    disk_free_bytes: Count,
    disk_total_bytes: Count,
    disk_error: Text.optional(),
    worktree_count: Count,
    worktree_bytes: Count,
    orphans_known: Known,
    orphans: z.array(z.object({
      name: Text,
      path: Text,
      kind: OrphanKind,
      size_bytes: Count,
      task_id: Count.meta({ description: "0 if its name is no task id" }),
      skip: SkipReason.optional(),
    })),
    missing_worktrees: z.array(z.object({ path: Text, kind: z.enum(["task", "chat"]), id: Count })),
    missing_repositories: z.array(z.object({ path: Text, name: Text, id: Count })),
    landed: LandedSpace.optional(),
    scan_error: Text.optional(),
  }),
  tasks: z.object({
    known: Known,
    counts: z.record(State, Count),
    total: Count,
    unreconciled: z.array(z.object({ task_id: Count, state: State, open_step_runs: Count })),
    error: Text.optional(),
  }),
}).meta({ id: "Report" });
export type Report = z.infer<typeof Report>;

const Repair = z.object({
  action: z.enum(["remove_worktree", "compact_database"]),
  target: Text.optional(),
  status: z.enum(["done", "skipped", "failed"]),
  detail: Text.optional(),
  freed_bytes: Count.optional(),
});
export type Repair = z.infer<typeof Repair>;

export const doctorOperations = {
  doctor: {
    description: "Examine the installation. `probe=false` reuses what earlier agent probes found.",
    agents: "restricted",
    query: z.object({ probe: query.flag.optional() }),
    output: Report,
  },
  doctor_fix: {
    description: "Remove the orphans, compact the database, and examine the installation.",
    agents: "none",
    query: z.object({ force: query.flag.optional() }),
    body: z.strictObject({ force: Flag.optional() }),
    output: z.object({ actions: z.array(Repair), report: Report }),
  },
} as const satisfies Record<string, Operation>;

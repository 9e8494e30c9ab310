import * as z from "zod";
import { TASK_STATES } from "../../task/states.ts";
import type { Operation } from "../operation.ts";
import { Count } from "../values.ts";

export const OrphanKind = z.enum(["worktree", "transcript", "pod"]);
export const SkipReason = z.enum(["worktree_dirty", "dirty_unknown", "not_a_directory"]);
export type SkipReason = z.infer<typeof SkipReason>;

const Orphan = z.object({
  path: z.string().describe("For a pod, its name"),
  kind: OrphanKind,
  task_id: Count.nullable(),
  bytes: Count,
  skip_reason: SkipReason.optional(),
  error: z.string().optional(),
  removed: z.boolean(),
});
export type Orphan = z.infer<typeof Orphan>;

export const LandedSpace = z.object({ tasks: Count, bytes: Count })
  .describe("The landed tasks with clean worktrees, and what archiving them would free");
export type LandedSpace = z.infer<typeof LandedSpace>;

const Orphans = z.object({
  orphans: z.array(Orphan),
  mismatches: z.array(z.object({ task_id: Count, path: z.string(), state: z.enum(TASK_STATES) })),
  chat_mismatches: z.array(z.object({ chat_id: Count, path: z.string() })),
  bytes: Count,
  reclaimed: Count,
  reclaimed_bytes: Count,
  dry_run: z.boolean(),
  force: z.boolean(),
  landed: LandedSpace.optional(),
}).meta({ id: "Orphans" });
export type Orphans = z.infer<typeof Orphans>;

export const maintenanceOperations = {
  orphan_list: {
    description:
      "List the worktrees and transcripts that belong to no task or chat. Removes nothing.",
    agents: "restricted",
    output: Orphans,
  },
  gc: {
    description: "Remove the orphans. Without `force`, a worktree that may hold work is kept.",
    agents: "none",
    body: z.strictObject({ force: z.boolean().optional(), dry_run: z.boolean().optional() }),
    output: Orphans,
  },
} as const satisfies Record<string, Operation>;

import * as z from "zod";
import { Count, Time } from "../values.ts";

const optional = z.string().optional();
const names = z.array(z.string()).optional();

const item = {
  repo: z.string(),
  number: Count,
  title: z.string(),
  body: optional,
  url: z.string(),
  state: z.enum(["open", "closed"]),
  labels: names,
  author: optional,
  created_at: Time,
  updated_at: Time,
  fetched_at: Time,
};

export const Issue = z.object({
  ...item,
  assignee: optional,
  assignees: names,
  milestone: optional,
  milestone_number: Count.optional(),
}).meta({ id: "Issue" });
export type Issue = z.infer<typeof Issue>;

export const Pull = z.object({
  ...item,
  draft: z.boolean(),
  merged: z.boolean(),
  head_branch: optional,
  head_repo: optional,
  head_sha: optional,
  base_branch: optional,
  requested_reviewers: names,
}).meta({ id: "Pull" });
export type Pull = z.infer<typeof Pull>;

/** A task's tie to a pull request. A suppressed one is kept so that it is not made again. */
export const PullLink = z.object({
  repo: z.string(),
  number: Count,
  source: z.enum(["auto", "human"]),
  suppressed: z.boolean().optional(),
  linked_at: Time,
  branch: z.boolean().optional(),
  fork: z.boolean().optional(),
  merged: z.object({
    into: z.string(),
    files: optional.describe("The tree of the task's files, if the pull request had all its work"),
  }).optional().describe("Once vincent has seen it merged"),
}).meta({ id: "PullLink" });
export type PullLink = z.infer<typeof PullLink>;

export const CheckRun = z.object({
  name: z.string(),
  state: z.enum([
    "queued",
    "in_progress",
    "success",
    "failure",
    "cancelled",
    "skipped",
    "neutral",
    "timed_out",
    "action_required",
    "stale",
  ]),
  url: optional,
  run_id: Count.optional(),
  started_at: Time.optional(),
  completed_at: Time.optional(),
}).meta({ id: "CheckRun" });
export type CheckRun = z.infer<typeof CheckRun>;

export const MergeMethod = z.enum(["merge", "squash", "rebase"]);
export type MergeMethod = z.infer<typeof MergeMethod>;

/** What an issue or a pull request gives to a new task. */
export const Prefill = z.object({
  title: z.string(),
  description: z.string(),
  fields: z.record(z.string(), z.string()).optional(),
});
export type Prefill = z.infer<typeof Prefill>;

import * as z from "zod";
import { KIB } from "../../base/text.ts";
import type { Operation } from "../operation.ts";
import { Task } from "../tasks/tasks.ts";
import { Count, fileChoices, query, text, Time, Tree } from "../values.ts";
import { CheckRun, Issue, MergeMethod, Prefill, Pull, PullLink } from "./github.ts";

const optional = z.string().optional();
const Positive = z.int().min(1);

function filled(maxBytes: number) {
  return text(maxBytes).refine((value) => value.trim() !== "", { error: "must not be blank" });
}

const Listing = z.object({ state: z.string(), limit: query.integer(1), workflow: z.string() })
  .partial();

const linkAndTrouble = {
  linked: z.boolean(),
  repo: optional,
  number: Count.optional(),
  reason: optional,
};

const pushed = { pushed: z.literal(true), branch: z.string(), remote: z.string() };

const toPush = { tree: Tree.optional(), ...fileChoices };

export const githubOperations = {
  project_github: {
    description: "Tell whether GitHub can be reached for a project, and if not, why.",
    agents: "restricted",
    output: z.object({
      enabled: z.boolean(),
      repo: optional,
      available: z.boolean(),
      reason: optional,
      message: optional,
      via: z.enum(["gh", "token"]).optional(),
    }),
  },
  project_github_issues: {
    description: "List a project's issues, newest first. `workflow` adds what each would prefill.",
    agents: "restricted",
    query: Listing,
    output: z.array(Issue.extend({ prefill: Prefill.optional() })),
  },
  project_github_pulls: {
    description: "List a project's pull requests, newest first, with the tasks linked to them.",
    agents: "restricted",
    query: Listing,
    output: z.array(Pull.extend({
      task_id: Count.optional(),
      link_source: PullLink.shape.source.optional(),
      prefill: Prefill.optional(),
    })),
  },
  task_github_pull: {
    description: "Read a task's pull request, or the address at which to open one.",
    agents: "restricted",
    output: z.object({
      ...linkAndTrouble,
      source: PullLink.shape.source.optional(),
      suppressed: z.boolean().optional(),
      pull: Pull.optional(),
      compare_url: optional,
    }),
  },
  task_github_pull_link: {
    description: "Link a task to a pull request, which must exist.",
    agents: "steps",
    body: z.strictObject({ number: Positive }),
    output: Task,
  },
  task_github_pull_unlink: {
    description: "Unlink a task's pull request, and keep it from being linked automatically.",
    agents: "steps",
    output: Task,
  },
  task_github_pull_checks: {
    description: "Read the checks on the head of a task's pull request.",
    agents: "restricted",
    output: z.object({
      ...linkAndTrouble,
      ref: optional,
      state: z.enum(["", "failure", "in_progress", "success"]),
      runs: z.array(CheckRun),
      incomplete: z.boolean().optional(),
      fetched_at: Time.optional(),
    }),
  },
  task_github_pull_create: {
    description: "Push a task's branch and open a pull request for it.",
    agents: "none",
    body: z.strictObject({
      title: filled(KIB).refine((title) => !title.includes("\0"), { error: "must not hold NUL" }),
      body: text(256 * KIB).optional(),
      draft: z.boolean().optional(),
      ...toPush,
    }),
    largeBody: true,
    output: z.discriminatedUnion("created", [
      z.object({ created: z.literal(true), ...pushed, pull: Pull, task: Task }),
      z.object({
        created: z.literal(false),
        ...pushed,
        reason: z.string(),
        message: z.string(),
        compare_url: z.string(),
      }),
    ]),
  },
  task_github_pull_push: {
    description: "Push a task's newest work to its pull request.",
    agents: "none",
    body: z.strictObject(toPush),
    output: z.object(pushed),
  },
  task_github_pull_merge: {
    description: "Merge a task's pull request, if its head is still `head_sha`.",
    agents: "none",
    body: z.strictObject({ method: MergeMethod, head_sha: filled(KIB), tree: Tree.optional() }),
    output: Pull,
  },
  task_github_pull_close: {
    description: "Close a task's pull request without merging it.",
    agents: "none",
    output: Pull,
  },
  task_github_pull_reopen: {
    description: "Reopen a task's pull request.",
    agents: "none",
    output: Pull,
  },
  task_github_pull_ready: {
    description: "Mark a task's draft pull request as ready for review.",
    agents: "none",
    output: Pull,
  },
  task_github_pull_comment: {
    description: "Comment on a task's pull request.",
    agents: "none",
    body: z.strictObject({ body: filled(256 * KIB) }),
    largeBody: true,
    output: z.object({ url: z.string() }),
  },
  task_github_pull_rerun: {
    description: "Run the failed jobs of an Actions run on a task's pull request again.",
    agents: "none",
    body: z.strictObject({ run_id: Positive }),
    output: z.object({ run_id: Count }),
  },
} as const satisfies Record<string, Operation>;

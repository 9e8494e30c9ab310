// The REST API's JSON, read into our objects.
import * as z from "zod";
import { fromCheckRun, fromStatus } from "../checks.ts";
import { Instant, Labels, maybe, Milestone, nonEmpty, planning } from "../items.ts";

const Text = maybe(z.string());
const Login = z.object({ login: z.string() }).transform(({ login }) => login);
const Logins = maybe(z.array(Login));

const Item = z.object({
  number: z.int(),
  title: z.string(),
  body: Text,
  html_url: z.string(),
  state: z.enum(["open", "closed"]),
  labels: Labels,
  user: maybe(Login),
  created_at: Instant,
  updated_at: Instant,
});

export const RestIssue = Item
  .extend({ assignees: Logins, milestone: Milestone, pull_request: z.unknown().optional() })
  .transform(({ assignees, milestone, pull_request, ...item }) => ({
    isPull: Boolean(pull_request),
    item: {
      ...common(item),
      ...planning(assignees, milestone),
    },
  }));

export const RestPull = Item.extend({
  draft: maybe(z.boolean()),
  merged_at: Text,
  mergeable_state: Text,
  head: maybe(z.object({ ref: Text, sha: Text, repo: maybe(z.object({ full_name: Text })) })),
  base: maybe(z.object({ ref: Text })),
  requested_reviewers: Logins,
}).transform(({ head, base, requested_reviewers, ...fields }) => ({
  mergeState: fields.mergeable_state ?? "unknown",
  item: {
    ...common(fields),
    draft: fields.draft ?? false,
    merged: fields.merged_at !== undefined,
    ...nonEmpty({
      head_branch: head?.ref,
      head_repo: head?.repo?.full_name,
      head_sha: head?.sha,
      base_branch: base?.ref,
      requested_reviewers,
    }),
  },
}));

const Check = z.object({
  id: z.int(),
  check_suite: maybe(z.object({ id: z.int() })),
  name: Text,
  status: Text,
  conclusion: Text,
  details_url: Text,
  html_url: Text,
  started_at: maybe(Instant),
  completed_at: maybe(Instant),
}).transform(({ id, check_suite, details_url, html_url, ...run }) => ({
  id,
  suite: check_suite?.id,
  run: fromCheckRun({ ...run, url: details_url || html_url }),
}));

export const CheckRuns = z.object({ check_runs: z.array(Check) }).transform((all) =>
  all.check_runs
);
export const Jobs = z.object({ jobs: z.array(Check) }).transform((all) => all.jobs);

export const WorkflowRuns = z.object({
  workflow_runs: z.array(
    z.object({ id: z.int(), workflow_id: z.int(), event: z.string(), check_suite_id: z.int() })
      .transform(({ check_suite_id: suite, ...run }) => ({ ...run, suite })),
  ),
}).transform((all) => all.workflow_runs);

export const Statuses = z.object({
  statuses: z.array(
    z.object({ context: Text, state: Text, target_url: Text, created_at: maybe(Instant) })
      .transform(({ context, state, target_url, created_at }) =>
        fromStatus({ name: context, state, url: target_url, started_at: created_at })
      ),
  ),
}).transform(({ statuses }) => statuses);

export const Created = Item.pick({ number: true, html_url: true });
export const Comment = Item.pick({ html_url: true });
export const Node = z.object({ node_id: z.string() });

function common(item: z.output<typeof Item>) {
  const { number, title, body, state, labels, created_at, updated_at } = item;
  const optional = nonEmpty({ body, labels, author: item.user });
  return { number, title, url: item.html_url, state, ...optional, created_at, updated_at };
}

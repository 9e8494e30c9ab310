import { connect } from "../../../client/discovery.ts";
import { labelled, printTable } from "../../../display/table.ts";
import { pullState } from "../../../display/task/pull.ts";
import type { CliCommand } from "../../command.ts";
import { resolveProject } from "../../input/project.ts";
import { advise, printJson, printResult } from "../../output/messages.ts";
import { type ListOptions, type ProjectOptions, withListing, withProject } from "./options.ts";

const status = {
  summary: "Tell whether GitHub can be reached for a project",
  declare: withProject,
  async run(options: ProjectOptions) {
    const client = connect();
    const { id } = await resolveProject(client, options.project);
    const status = await client.call("project_github", { id });
    const issues = status.available
      ? `available via ${status.via}`
      : `unavailable (${status.reason}): ${status.message}`;
    const enabled = status.enabled ? "yes" : "no";
    const rows = labelled(
      [["enabled", enabled], ["repo", status.repo ?? "-"], ["issues", issues]],
      8,
    );
    printResult(options, status, ...rows);
  },
} satisfies CliCommand;

const issues = {
  summary: "List a project's issues, newest first",
  declare: withListing,
  async run(options: ListOptions) {
    const client = connect();
    const { id } = await resolveProject(client, options.project);
    const query = { state: options.state, limit: options.limit };
    const issues = await client.call("project_github_issues", { id, query });
    if (options.json) return printJson(issues);
    await printTable(
      ["ISSUE", "STATE", "TITLE", "LABELS", "ASSIGNEE"],
      issues.map(({ number, state, title, labels, assignee }) => {
        return [`#${number}`, state, title, labels?.join(", "), assignee];
      }),
    );
    if (issues.length > 0) advise(options, "Start on one with: vincent task add --github-issue N");
  },
} satisfies CliCommand;

const prs = {
  summary: "List a project's pull requests, newest first",
  declare: withListing,
  async run(options: ListOptions) {
    const client = connect();
    const { id } = await resolveProject(client, options.project);
    const query = { state: options.state, limit: options.limit };
    const pulls = await client.call("project_github_pulls", { id, query });
    if (options.json) return printJson(pulls);
    await printTable(
      ["PR", "STATE", "TITLE", "BRANCH", "TASK"],
      pulls.map((pull) => {
        return [`#${pull.number}`, pullState(pull), pull.title, pull.head_branch, pull.task_id];
      }),
    );
  },
} satisfies CliCommand;

export default {
  summary: "Work with a project's issues and a task's pull request",
  subcommands: {
    status,
    issues,
    prs,
    pr: () => import("./pr/pr.ts"),
  },
} satisfies CliCommand;

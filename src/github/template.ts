import type { Issue } from "../contract/github/github.ts";
import type { StepContext } from "../template/context.ts";
import { NO_ISSUE } from "../template/step.ts";

/** What templates see as `.Issue`. */
export function issueValues(issue: Issue | null): StepContext["Issue"] {
  if (!issue) return NO_ISSUE;
  return {
    Number: issue.number,
    Repo: issue.repo,
    Title: issue.title,
    Body: issue.body ?? "",
    URL: issue.url,
    State: issue.state,
    Labels: issue.labels ?? [],
    Author: issue.author ?? "",
    Assignee: issue.assignee ?? "",
    Milestone: issue.milestone ?? "",
    MilestoneNumber: issue.milestone_number ?? 0,
  };
}

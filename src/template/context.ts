import { dict, fromJson, int, list, struct, type Value } from "./language/value.ts";

/** What a step's templates can see. */
export interface StepContext {
  Task: {
    ID: number;
    Title: string;
    Description: string;
    Fields: Record<string, string>;
    BaseBranch: string;
    BranchName: string;
  };
  Project: { ID: number; Name: string; Path: string; DefaultBranch: string };
  Workflow: { Name: string; Description: string };
  Step: { ID: string; Name: string; Index: number; Attempt: number };
  Steps: ReadonlyMap<string, { Status: string; Result: string; ExitCode: number }>;
  Loop: { Index: number; Item: string; IsFirst: boolean; IsLast: boolean };
  Issue: {
    Number: number;
    Repo: string;
    Title: string;
    Body: string;
    URL: string;
    State: string;
    Labels: readonly string[];
    Author: string;
    Assignee: string;
    Milestone: string;
    MilestoneNumber: number;
  };
  Worktree: { Path: string };
  LastFailure: { Reason: string; Output: string };
  Host: { OS: string; Arch: string };
  Conflicts: readonly string[];
  /** Parsed JSON. Only a derived lane has it. */
  Item?: Record<string, unknown>;
}

function stepEntry({ Status = "", Result = "", ExitCode = 0 } = {}): Value {
  return struct("StepResult", { Status, Result, ExitCode: int(ExitCode) });
}

/** A step's context in the template language's types. Members print in the order given here. */
export function contextValue(context: StepContext): Value {
  const { Task, Project, Workflow, Step, Loop, Issue, LastFailure, Host, Item } = context;
  return struct("Context", {
    Task: struct("Task", {
      ID: int(Task.ID, "int64"),
      Title: Task.Title,
      Description: Task.Description,
      Fields: dict(Object.entries(Task.Fields), ""),
      BaseBranch: Task.BaseBranch,
      BranchName: Task.BranchName,
    }),
    Project: struct("Project", {
      ID: int(Project.ID, "int64"),
      Name: Project.Name,
      Path: Project.Path,
      DefaultBranch: Project.DefaultBranch,
    }),
    Workflow: struct("Workflow", { Name: Workflow.Name, Description: Workflow.Description }),
    Step: struct("Step", {
      ID: Step.ID,
      Name: Step.Name,
      Index: int(Step.Index),
      Attempt: int(Step.Attempt),
    }),
    Steps: dict([...context.Steps].map(([id, entry]) => [id, stepEntry(entry)]), stepEntry()),
    Loop: struct("Loop", {
      Index: int(Loop.Index),
      Item: Loop.Item,
      IsFirst: Loop.IsFirst,
      IsLast: Loop.IsLast,
    }),
    Issue: struct("Issue", {
      Number: int(Issue.Number),
      Repo: Issue.Repo,
      Title: Issue.Title,
      Body: Issue.Body,
      URL: Issue.URL,
      State: Issue.State,
      Labels: list(Issue.Labels, ""),
      Author: Issue.Author,
      Assignee: Issue.Assignee,
      Milestone: Issue.Milestone,
      MilestoneNumber: int(Issue.MilestoneNumber),
    }),
    Worktree: struct("Worktree", { Path: context.Worktree.Path }),
    LastFailure: struct("LastFailure", { Reason: LastFailure.Reason, Output: LastFailure.Output }),
    Host: struct("Host", { OS: Host.OS, Arch: Host.Arch }),
    Conflicts: list(context.Conflicts, ""),
    ...(Item && { Item: fromJson(Item) }),
  });
}

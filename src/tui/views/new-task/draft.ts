import { isDeepStrictEqual } from "node:util";
import type { Chat } from "../../../contract/chats/chats.ts";
import type { Body } from "../../../contract/operations.ts";
import type { Project } from "../../../contract/projects.ts";
import type { Task } from "../../../contract/tasks/tasks.ts";
import type { WorkflowEntry } from "../../../contract/workflows.ts";
import type { Selection } from "../../actions/selection.ts";
import type { Ui } from "../../core/view.ts";

export interface Source {
  kind: "issue" | "pull";
  number: number;
  /** A pull request's head, on which its task works. */
  branch?: string;
}

/** A task as it has been described so far. */
export interface Draft extends Selection {
  project?: Project;
  /** Whether the project's issues and pull requests can be read. */
  hasGitHub: boolean;
  source?: Source;
  /** The chat whose worktree and branch it takes over. */
  chat?: Chat;
  /** The task that it changes, if it makes none. */
  edited?: Task;
  workflow?: WorkflowEntry;
  fields: Record<string, string>;
  title: string;
  description: string;
  /** Two or more, in place of `agent`. */
  agents?: string[];
  /** For each agent. */
  tries?: number;
  after: number[];
  land: boolean;
  base_branch?: string;
  branch_name?: string;
  runtime?: string;
  image?: string;
  /** A command in place of the project's check, or false for none. */
  check?: string | false;
  paused: boolean;
  restricted: boolean;
  max_task_cost_usd?: number;
}

/** A line of the form. */
export interface Entry {
  label: string;
  /** As an error's `details.field` names it. */
  field?: string;
  value?: string;
  /** What applies while it has no value. */
  otherwise?: string;
  edit(ui: Ui): Promise<unknown> | unknown;
  clear?(): unknown;
}

/** A chat and a pull request have one branch, and a task that exists is one try. */
export function canBeTried({ chat, edited, source }: Draft): boolean {
  return !chat && !edited && source?.kind !== "pull";
}

export function emptyDraft(): Draft {
  return {
    hasGitHub: false,
    fields: {},
    title: "",
    description: "",
    after: [],
    land: false,
    paused: false,
    restricted: false,
  };
}

export function toRequest(draft: Draft, project: Project): Body<"task_create"> {
  const {
    project: _,
    hasGitHub: __,
    chat: ___,
    edited: ____,
    source,
    workflow,
    fields: _____,
    after,
    ...rest
  } = draft;
  // A blank is sent only to keep an issue from filling the field in again.
  const given = shownFields(draft).filter(([, value]) => source || value.trim());
  return {
    ...rest,
    ...after.length > 0 && { after },
    project_id: project.id,
    workflow: workflow?.name,
    fields: Object.fromEntries(given),
    ...source && { [`github_${source.kind}`]: source.number },
  };
}

/** What was entered for another workflow's fields is kept, in case that is chosen again. */
export function shownFields({ fields, workflow }: Draft): [string, string][] {
  return Object.entries(fields).filter(([name]) =>
    workflow?.fields.some((field) => field.name === name)
  );
}

export function differences<Values extends object>(before: Values, after: Values): Partial<Values> {
  const changed = Object.entries(after)
    .filter(([key, value]) => !isDeepStrictEqual(value, before[key as keyof Values]));
  return Object.fromEntries(changed) as Partial<Values>;
}

/** A step's context before any task has run: what is known, and placeholders for the rest. */

import { HOST } from "../../base/host.ts";
import type { StepContext } from "../../template/context.ts";
import { NO_ISSUE, NO_LOOP } from "../../template/step.ts";
import type { Field, LoopStep, Selection, Step, Workflow } from "../model.ts";

/** What the caller knows of the task. */
export interface Known extends Selection {
  id?: number;
  title?: string;
  description?: string;
  fields?: Record<string, string>;
  baseBranch?: string;
  branch?: string;
  worktree?: string;
  project?: StepContext["Project"];
  issue?: StepContext["Issue"];
}

/** Where a template stands. */
export interface Site {
  workflow: Workflow;
  known: Known;
  step: Step;
  /** The position of the step, or of the one that it is in, at its workflow's top level. */
  index: number;
  /** The ids of the steps that can have run by now. */
  seen: readonly string[];
  /** Whether steps that cannot be looked at, those of an include, can have run too. */
  open: boolean;
  loop?: LoopStep;
  resolving?: boolean;
}

/** Stands in for a value that only a run can give. */
export type Unknown = (name: string) => string;

export const PLACEHOLDER: Unknown = (name) => `<${name}>`;

/** The values that a task must have for its required fields. */
function requiredFields(fields: readonly Field[], unknown: Unknown): Record<string, string> {
  return Object.fromEntries(
    fields.filter(({ required }) => required).map((
      field,
    ) => [field.name, field.default ?? field.values?.[0] ?? unknown(`field.${field.name}`)]),
  );
}

/** The context of the template `source`, which says which unseen steps need an entry. */
export function contextAt(site: Site, source: string, unknown: Unknown): StepContext {
  const { workflow, known, step, loop } = site;
  const ids = [...site.seen, ...site.open ? stepsNamedIn(source) : []];
  return {
    Task: {
      ID: known.id ?? 0,
      Title: known.title ?? unknown("task.title"),
      Description: known.description ?? unknown("task.description"),
      Fields: {
        ...requiredFields(workflow.fields, unknown),
        ...withUnknowns(known.fields, unknown),
      },
      BaseBranch: known.baseBranch ?? known.project?.DefaultBranch ?? unknown("base_branch"),
      BranchName: known.branch ?? unknown("branch"),
    },
    Project: known.project ?? {
      ID: 0,
      Name: unknown("project.name"),
      Path: unknown("project.path"),
      DefaultBranch: unknown("project.default_branch"),
    },
    Workflow: { Name: workflow.name, Description: workflow.description ?? "" },
    Step: { ID: step.id, Name: step.name ?? step.id, Index: site.index, Attempt: 1 },
    Steps: new Map(ids.map((id) => [id, {
      Status: unknown(`steps.${id}.status`),
      Result: unknown(`steps.${id}.result`),
      ExitCode: 0,
    }])),
    Loop: loop
      ? {
        Index: 1,
        Item: loop.for_each ? unknown("loop.item") : "",
        IsFirst: true,
        IsLast: loop.count === 1,
      }
      : NO_LOOP,
    Issue: known.issue ?? NO_ISSUE,
    Worktree: { Path: known.worktree ?? unknown("worktree") },
    LastFailure: { Reason: unknown("last_failure.reason"), Output: unknown("last_failure.output") },
    Host: { OS: HOST.os, Arch: HOST.arch },
    Conflicts: site.resolving ? [unknown("conflict")] : [],
  };
}

/** An item with every key that `source` asks for. One that it ranges over holds a list. */
export function itemFor(source: string): Record<string, unknown> {
  const item: Record<string, unknown> = Object.create(null);
  const uses = /(range [^{}]*?)?(?:(?<!\w)\.Item((?:\.\w+)+)|index \$?\.Item "([^"]+)")/g;
  for (const [, ranged, dotted, indexed] of source.matchAll(uses)) {
    const keys = dotted?.slice(1).split(".") ?? [indexed!];
    let owner = item;
    for (const key of keys.slice(0, -1)) {
      if (typeof owner[key] !== "object") owner[key] = Object.create(null);
      owner = owner[key] as typeof item;
    }
    const value = PLACEHOLDER(["item", ...keys].join("."));
    if (typeof owner[keys.at(-1)!] !== "object") owner[keys.at(-1)!] = ranged ? [value] : value;
  }
  return item;
}

/** A derived lane's fields were rendered with placeholders, which are just as unknown here. */
function withUnknowns(fields: Known["fields"], unknown: Unknown): Record<string, string> {
  const restate = (value: string) => value.replace(/<(\w+\.[\w.-]+)>/g, (_, name) => unknown(name));
  return Object.fromEntries(
    Object.entries(fields ?? {}).map(([key, value]) => [key, restate(value)]),
  );
}

function stepsNamedIn(source: string): string[] {
  const uses = source.matchAll(/\.Steps(?:\.(\w+)|\s+"([^"]+)")/g);
  return [...uses].map(([, dotted, indexed]) => dotted ?? indexed!);
}

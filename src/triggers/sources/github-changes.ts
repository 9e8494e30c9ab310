/** The events between what was last seen of an issue or pull request and what it is now. */

import type { Issue, Pull } from "../../contract/github/github.ts";
import type { TriggerEvent } from "../file/model.ts";

export type Item = Issue | Pull;

/** As much of an item as events arise from. */
export interface Seen {
  updated: number;
  open: boolean;
  labels?: string[];
  assignees?: string[];
  draft?: boolean;
  merged?: boolean;
  reviewers?: string[];
}

export interface Change {
  number: number;
  event: TriggerEvent;
  /** The item as seen once this event is judged, but not those that follow it. */
  seen: Seen;
}

type Step = [action: string, effect: Partial<Seen>, extra?: Record<string, string[]>];

export function see(item: Item): Seen {
  const common = { updated: Date.parse(item.updated_at), open: item.state === "open" };
  return isPull(item)
    ? { ...common, draft: item.draft, merged: item.merged, reviewers: item.requested_reviewers }
    : { ...common, labels: item.labels, assignees: item.assignees };
}

/** An item with no `before` is a new one. */
export function changesOf(item: Item, before?: Seen): Change[] {
  const now = see(item);
  let seen = before ?? { updated: now.updated, open: now.open, draft: now.draft };
  const steps = isPull(item) ? pullSteps(seen, now) : issueSteps(seen, now);
  if (!before && (now.open || !isPull(item))) steps.unshift(["opened", {}]);
  return steps.map(([action, effect, extra]) => {
    seen = { ...seen, ...effect };
    return { number: item.number, event: eventOf(item, action, extra), seen };
  });
}

function issueSteps(before: Seen, now: Seen): Step[] {
  const added = without(now.labels, before.labels);
  const removed = without(before.labels, now.labels);
  const assignees = without(now.assignees, before.assignees);
  const steps: (Step | false)[] = [
    now.open !== before.open && [now.open ? "reopened" : "closed", { open: now.open }],
    added.length > 0 &&
    ["labeled", { labels: [...before.labels ?? [], ...added] }, { labels: added }],
    removed.length > 0 && ["unlabeled", { labels: now.labels }, { labels: removed }],
    assignees.length > 0 && ["assigned", { assignees: now.assignees }, { assignees }],
  ];
  return steps.filter((step) => step !== false);
}

function pullSteps(before: Seen, now: Seen): Step[] {
  const reviewer = now.open || before.open ? without(now.reviewers, before.reviewers) : [];
  const steps: (Step | false)[] = [
    now.open && !!before.draft && !now.draft && ["ready_for_review", { draft: false }],
    reviewer.length > 0 && ["review_requested", { reviewers: now.reviewers }, { reviewer }],
    before.open && !now.open && !now.merged && ["closed", { open: false }],
    !!now.merged && !before.merged && ["merged", { open: false, merged: true }],
  ];
  return steps.filter((step) => step !== false);
}

export function eventOf(item: Item, action: string, extra?: object): TriggerEvent {
  const { number, state, author = "" } = item;
  const seconds = Math.floor(Date.parse(item.updated_at) / 1000);
  const id = `github:${isPull(item) ? "pull" : "issue"}:${number}:${action}:${seconds}`;
  return { id, data: { id, action, author, state, number, ...extra, ...subjectOf(item) } };
}

function subjectOf(item: Item) {
  const common = {
    Number: item.number,
    Title: item.title,
    Body: item.body ?? "",
    URL: item.url,
    Author: item.author ?? "",
    State: item.state,
    Labels: item.labels ?? [],
    UpdatedAt: item.updated_at,
  };
  if (!isPull(item)) return { Issue: { ...common, Assignees: item.assignees ?? [] } };
  return {
    Pull: {
      ...common,
      HeadRef: item.head_branch ?? "",
      BaseRef: item.base_branch ?? "",
      Draft: item.draft,
      Merged: item.merged,
      RequestedReviewers: item.requested_reviewers ?? [],
    },
  };
}

function isPull(item: Item): item is Pull {
  return "draft" in item;
}

function without(names: string[] = [], others: string[] = []): string[] {
  return names.filter((name) => !others.includes(name));
}

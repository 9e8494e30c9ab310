// Reading GitHub's issues and pull requests into ours.
import * as z from "zod";
import { messageOf } from "../base/errors.ts";
import { timestamp } from "../base/time.ts";
import type { Pull } from "../contract/github/github.ts";
import { GitHubError } from "./errors.ts";
import { isSameRepo } from "./origin.ts";

export const Instant = z.iso.datetime({ offset: true }).transform((at) =>
  timestamp(Date.parse(at))
);

/** A value that may be null or absent, and is then undefined. */
export function maybe<Schema extends z.ZodType>(schema: Schema) {
  return schema.nullish().transform((value) => value ?? undefined);
}

export const Labels = maybe(z.array(z.object({ name: z.string() }).transform(({ name }) => name)));
export const Milestone = maybe(z.object({ number: z.int(), title: z.string() }));

export function decode<Schema extends z.ZodType>(schema: Schema, json: string): z.output<Schema> {
  try {
    return schema.parse(JSON.parse(json));
  } catch (error) {
    throw new GitHubError("bad_response", { detail: messageOf(error) });
  }
}

/** Leaves out the keys whose value is empty. */
export function nonEmpty<T extends Record<string, string | number | string[] | undefined>>(
  values: T,
): Partial<T> {
  const isFilled = (value: unknown) => Array.isArray(value) ? value.length > 0 : Boolean(value);
  const filled = Object.entries(values).filter(([, value]) => isFilled(value));
  return Object.fromEntries(filled) as Partial<T>;
}

/** What an issue has that a pull request lacks. */
export function planning(assignees: string[] | undefined, milestone: z.output<typeof Milestone>) {
  return nonEmpty({
    assignee: assignees?.[0],
    assignees,
    milestone: milestone?.title,
    milestone_number: milestone?.number,
  });
}

export function stamped<T>(repo: string, item: T): { repo: string; fetched_at: string } & T {
  return { repo, ...item, fetched_at: timestamp(Date.now()) };
}

/** Newest created first. An item that moved between two pages appears once. */
export function inOrder<T extends { number: number; created_at: string }>(items: T[]): T[] {
  return [...new Map(items.map((item) => [item.number, item])).values()]
    .sort((a, b) => b.created_at.localeCompare(a.created_at) || b.number - a.number);
}

export function notAnIssue(number: number): GitHubError {
  return new GitHubError("not_found", { message: `#${number} is a pull request, not an issue` });
}

/** The URL has the repository's present name, which `origin` lacks after a rename. */
export function isFromFork({ head_repo, repo, url }: Pull): boolean {
  const home = /([^/]+\/[^/]+)\/pull\/\d+$/.exec(url)?.[1] ?? repo;
  return head_repo !== undefined && !isSameRepo(head_repo, home);
}

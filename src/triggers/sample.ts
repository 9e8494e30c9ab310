/** An event that fits a trigger, for a person to start a dry run from. */

import { DAY_MS, HOUR_MS, MINUTE_MS } from "../base/duration.ts";
import { isRecord } from "../base/json.ts";
import type { Store } from "../store/store.ts";
import { SOURCES } from "./file/keys.ts";
import {
  cursorOwner,
  isGitHub,
  type ScheduleSource,
  type Trigger,
  type TriggerEvent,
} from "./file/model.ts";
import { eventOf, type Item } from "./sources/github-changes.ts";
import type { Snapshot } from "./sources/github-snapshot.ts";
import { latestOccurrence, occurrenceEvent } from "./sources/schedule.ts";

type Data = TriggerEvent["data"];

const ACTION = /\{\{.*?\}\}/gs;
const MEMBER = /\.Event((?:\.\w+)+)(?:\s+"([^"]*)")?/g;
const WANTS_NUMBER = /%[\d.]*f|\b[lg][te]\s/;

export function sampleEvent(store: Store, trigger: Trigger): Data {
  const { source, match = {} } = trigger;
  const data = source.type === "schedule"
    ? comingOccurrence(source)
    : isGitHub(source)
    ? githubEvent(store, trigger)
    : foreignEvent(store, trigger);
  for (const [path, [wanted]] of Object.entries(match)) put(data, path, wanted!);
  return data;
}

function comingOccurrence(source: ScheduleSource): Data {
  const zone = source.timezone ?? Temporal.Now.timeZoneId();
  const now = Math.floor(Date.now() / MINUTE_MS) * MINUTE_MS;
  const [at = now] = [HOUR_MS, DAY_MS, 7 * DAY_MS, 366 * DAY_MS]
    .flatMap((ahead) => latestOccurrence(source, zone, now, now + ahead) ?? []);
  return occurrenceEvent(at, zone).data;
}

/** Of the newest item that the trigger has seen, as its request may read that from GitHub. */
function githubEvent({ triggerStates }: Store, trigger: Trigger): Data {
  const { source, match, allowed_actors } = trigger;
  const seen = triggerStates.cursor<Snapshot>(cursorOwner(trigger))?.items ?? {};
  const number = Number(Object.keys(seen).at(-1) ?? 1);
  const action = match?.action?.[0] ?? SOURCES[source.type].events![0]!;
  const [merged, isPull] = [action === "merged", source.type === "github_prs"];
  const item = {
    number,
    title: "A sample title",
    body: "A sample description",
    url: `https://github.com/OWNER/NAME/${isPull ? "pull" : "issues"}/${number}`,
    author: allowed_actors?.[0] ?? "octocat",
    state: merged || action === "closed" ? "closed" : "open",
    labels: match?.labels?.slice(0, 1) ?? [],
    updated_at: `${new Date().toISOString().slice(0, 10)}T00:00:00Z`,
    ...isPull && { draft: false, merged, head_branch: "a-branch", base_branch: "main" },
  } as Item;
  const added = ADDED[action];
  return eventOf(item, action, added ? { [added]: ["sample"] } : {}).data;
}

const ADDED: Record<string, string> = {
  labeled: "labels",
  unlabeled: "labels",
  assigned: "assignees",
  review_requested: "reviewer",
};

/** Nothing is known of a command's or a webhook's events but what the templates read. */
function foreignEvent(store: Store, trigger: Trigger): Data {
  const { source, action, dedupe_key, concurrency_key } = trigger;
  const [task] = store.tasks.list({ project_id: source.project, limit: 1 });
  const fitting: Data = {
    if: true,
    workflow: "adhoc",
    github_issue: 1,
    github_pull: 1,
    branch: task?.workspace.branch,
  };
  const { fields, ...keys } = { fields: {}, ...action };
  const texts = { ...fields, dedupe_key, concurrency_key, ...keys, if: trigger.if };
  const data: Data = { id: "sample" };
  for (const [key, template = ""] of Object.entries<string | undefined>(texts)) {
    for (const [text] of template.matchAll(ACTION)) {
      for (const [, path, compared] of text.matchAll(MEMBER)) {
        const isCompared = compared !== undefined && /\beq\s/.test(text);
        const value = isCompared ? compared : valueFor(text) ?? fitting[key] ?? "sample";
        put(data, path!.slice(1), value);
      }
    }
  }
  return data;
}

function valueFor(action: string): unknown {
  if (/\brange\s/.test(action)) return [];
  return WANTS_NUMBER.test(action) ? 1 : undefined;
}

/** Sets a dotted path, keeping a list a list and a number a number. */
function put(data: Data, path: string, value: unknown): void {
  const keys = path.split(".");
  if (keys.includes("__proto__")) return;
  const last = keys.pop()!;
  const owner = keys.reduce((at, key) => isRecord(at[key]) ? at[key] : at[key] = {}, data);
  const old = owner[last];
  if (isRecord(old) || (old !== undefined && value === "sample")) return;
  const isNumber = typeof old === "number" && Number.isFinite(Number(value));
  owner[last] = Array.isArray(old) ? [value].flat() : isNumber ? Number(value) : value;
}

/** Every key of a trigger file. The reader and the form schema both follow these tables. */

import { SLUG, type Syntax } from "../../workflow/language/key.ts";
import type { ScalarValue } from "../../workflow/language/scalars.ts";
import type { Source, Trigger } from "./model.ts";

type Value =
  | ScalarValue
  | { kind: "project" | "number" | "list" | "map" | "match" }
  | { kind: "limits" | "signature"; keys: Keys }
  /** Its `type` decides which keys it takes. */
  | { kind: "source" | "action"; variants: Record<string, Variant> };

export type Key = Value & {
  help: string;
  required?: boolean;
  otherwise?: string | boolean;
  /** A value that a person should confirm. */
  dangerous?: { value: string; warning: string };
};

export type Keys = Record<string, Key>;

export interface Variant {
  help: string;
  keys: Keys;
  /** The actions that its events can have, and those that no stranger can cause. */
  events?: string[];
  trusted?: string[];
}

const TRIGGER_ID: Syntax = {
  pattern: /^(?!.*\.\.)[a-z0-9][a-z0-9_.-]*$/,
  rule: `${SLUG.rule}, with no ".."`,
  invented: true,
};

export const SIGNATURE: Keys = {
  scheme: {
    kind: "enum",
    values: ["github_hmac_sha256"],
    required: true,
    help: "How it is signed",
  },
  secret_env: {
    kind: "string",
    syntax: { pattern: /^[A-Za-z_]\w*$/, rule: "be the name of an environment variable" },
    required: true,
    help: "The variable, in the daemon's environment, that holds the secret",
  },
};

export const LIMITS: Keys = {
  max_per_hour: {
    kind: "int",
    min: 0,
    help: "The most times it fires in 60 minutes; 0 is no limit",
  },
  max_task_cost_usd: { kind: "number", help: "The cost cap of each new task; 0 is none" },
};

const project: Key = { kind: "project", required: true, help: "The id of the project to act in" };

export const SOURCES: Record<Source["type"], Variant> = {
  command: {
    help: "Runs a program that prints one JSON event a line",
    keys: {
      project,
      command: { kind: "list", required: true, help: "The program and its arguments; no shell" },
      poll_interval: { kind: "duration", required: true, help: "The pause between runs" },
    },
  },
  github_issues: {
    help: "Watches the project's issues",
    keys: { project },
    events: ["opened", "closed", "reopened", "labeled", "unlabeled", "assigned"],
    trusted: ["labeled", "unlabeled", "assigned"],
  },
  github_prs: {
    help: "Watches the project's pull requests",
    keys: { project },
    events: ["opened", "ready_for_review", "review_requested", "closed", "merged"],
    trusted: ["merged"],
  },
  http: {
    help: "Takes signed events that are posted to the daemon",
    keys: {
      project,
      signature: { kind: "signature", keys: SIGNATURE, required: true, help: "How to verify them" },
    },
  },
  schedule: {
    help: "Follows the clock",
    keys: {
      project,
      cron: { kind: "string", help: "Minute, hour, day, month and weekday" },
      every: { kind: "duration", help: "A fixed period, in place of cron" },
      timezone: {
        kind: "string",
        help: "An IANA name such as Europe/Paris; the host's by default",
      },
    },
  },
};

const TARGET: Keys = {
  target: { kind: "enum", values: ["branch"], required: true, help: "How the task is found" },
  branch: { kind: "template", required: true, help: "The branch of the task to act on" },
};

export const ACTIONS: Record<Trigger["action"]["type"], Variant> = {
  create_task: {
    help: "Creates a task",
    keys: {
      title: { kind: "template", required: true, help: "The task's title" },
      workflow: { kind: "template", help: "Its workflow; the project's default otherwise" },
      description: { kind: "template", help: "Its description" },
      fields: { kind: "map", help: "Its fields, each a template" },
      github_issue: { kind: "template", help: "The number of the issue that it is for" },
      github_pull: { kind: "template", help: "The number of the pull request to work on" },
    },
  },
  follow_up: {
    help: "Gives a finished task one more prompt",
    keys: { ...TARGET, prompt: { kind: "template", required: true, help: "What to ask for" } },
  },
  retry: {
    help: "Retries a blocked task",
    keys: { ...TARGET, prompt: { kind: "template", help: "A prompt to replace the step's own" } },
  },
  cancel: { help: "Cancels a task", keys: TARGET },
};

export const TOP_LEVEL: Keys = {
  id: {
    kind: "string",
    syntax: TRIGGER_ID,
    required: true,
    help: "The file's name, less its extension",
  },
  enabled: {
    kind: "bool",
    otherwise: false,
    help: "Whether it runs, once triggers.enabled is on in config.yaml too",
    dangerous: { value: "true", warning: "It will act on events with nobody watching." },
  },
  source: { kind: "source", variants: SOURCES, required: true, help: "Where events come from" },
  match: { kind: "match", help: "The values that an event must have, by dotted path" },
  if: { kind: "template", help: "A condition that must render true or false" },
  allowed_actors: { kind: "list", help: "The GitHub logins whose issues or pull requests count" },
  action: { kind: "action", variants: ACTIONS, required: true, help: "What an event asks for" },
  on_fire: {
    kind: "enum",
    values: ["propose", "create"],
    otherwise: "propose",
    help: "Whether the work waits, paused, for a person or starts at once",
    dangerous: { value: "create", warning: "Agents will start, and spend, without approval." },
  },
  permission: {
    kind: "enum",
    values: ["restricted", "workflow"],
    otherwise: "restricted",
    help: "Whether a new task's agents are restricted, or run as the workflow says",
    dangerous: {
      value: "workflow",
      warning: "Outside text may reach agents that can do anything.",
    },
  },
  dedupe_key: { kind: "template", help: "Each key fires once; the event's id by default" },
  overrun: {
    kind: "enum",
    values: ["parallel", "skip", "cancel_previous", "queue_serial", "queue_coalesce"],
    otherwise: "parallel",
    help: "What becomes of an event while earlier work in its group is unfinished",
    dangerous: { value: "cancel_previous", warning: "Each event will abort unfinished work." },
  },
  concurrency_key: { kind: "template", help: "The event's group, for overrun" },
  limits: { kind: "limits", keys: LIMITS, help: "Bounds on how often it fires and what it spends" },
};

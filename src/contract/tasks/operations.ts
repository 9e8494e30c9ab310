import * as z from "zod";
import { KIB } from "../../base/text.ts";
import { TASK_STATES } from "../../task/states.ts";
import { RESUME_HEADER } from "../daemon.ts";
import { Files } from "../messages.ts";
import type { Operation } from "../operation.ts";
import {
  boundedMap,
  Count,
  Decision,
  Fields,
  MAX_ENTRIES,
  Name,
  patchExtent,
  query,
  selection,
  text,
  Tree,
} from "../values.ts";
import { Definition, Finding } from "../workflows.ts";
import { BranchOutcome, LaneDiffs, StepRun, Task, TaskDetail, TaskRow, Try } from "./tasks.ts";
import { MAX_TRIES } from "../../task/tries.ts";

/** What a person may ask for whenever they set a task going. */
export const restraints = {
  paused: z.boolean().optional(),
  restricted: z.boolean().optional(),
  max_task_cost_usd: z.number().min(0).optional(),
};

/** What a task is to do, which can be changed until it starts. */
const job = {
  title: text(KIB).optional(),
  workflow: z.string().optional(),
  description: text(64 * KIB).optional(),
  fields: Fields.optional(),
  base_branch: Name.optional().describe("Another task's branch stands for `after` that task"),
  branch_name: Name.optional(),
  after: z.array(Count).max(MAX_ENTRIES).optional()
    .describe("It starts from the results of these tasks once they are done, and lands after them"),
  land: z.boolean().optional()
    .describe("Lands it once it is done and its check has passed. Only a person may ask for that"),
  priority: Count.optional(),
  check: z.union([text(16 * KIB), z.literal(false)]).optional()
    .describe("A command to run in place of the project's check, or false for none"),
  ...selection,
};

const AnswerText = text(64 * KIB);

/** A person's reply to what an agent has asked. */
export const Reply = z.strictObject({
  answers: boundedMap(64 * KIB, z.union([AnswerText, z.array(AnswerText).max(MAX_ENTRIES)])),
  allow: z.boolean(),
  reason: AnswerText.describe("With allow false: why not, or what the agent should do instead"),
  decision: Decision,
}).partial();

export const taskOperations = {
  task_list: {
    description:
      "List tasks, newest first. Archived tasks and lanes are left out unless asked for.",
    agents: "restricted",
    query: z.object({
      project_id: query.integer(1),
      state: z.enum(TASK_STATES),
      archived: z.enum(["false", "true", "all"]),
      archived_before: query.time,
      archived_since: query.time,
      parent_id: query.integer(1),
      include_children: query.boolean,
      to_review: query.boolean,
      landed: query.boolean.describe(
        "Only finished ones, not in use, whose work is all on the base branch",
      ),
      limit: query.integer(0),
      offset: query.integer(0),
    }).partial(),
    output: z.array(TaskRow),
  },
  task_create: {
    description: "Create a task. It is stored before this answers, and runs when a slot is free.",
    agents: "restricted",
    headers: { "Idempotency-Key": "Repeating a request with its key returns the same task" },
    body: z.strictObject({
      project_id: Count,
      ...job,
      files: Files.optional(),
      runtime: Name.optional()
        .describe("`kubernetes`, or a program such as docker. Only a person may choose one"),
      image: text(KIB).optional().describe("The image to run in. Only a person may choose one"),
      from_checkout: z.string().optional()
        .describe("The path of a checkout whose branch and uncommitted edits it starts from"),
      agents: z.array(Name).max(MAX_TRIES).optional()
        .describe("In place of `agent`: makes a try for each. The answer is the first"),
      tries: z.int().min(1).max(MAX_TRIES).optional().describe("How many tries for each agent"),
      github_issue: z.int().min(1).optional(),
      github_pull: z.int().min(1).optional(),
      ...restraints,
    }),
    largeBody: true,
    status: 201,
    output: Task,
  },
  task_get: {
    description: "Read a task with its workflow and step runs.",
    agents: "restricted",
    query: z.object({ measure: query.flag.optional().describe("Brings `changes` up to date") }),
    output: TaskDetail,
  },
  task_compare: {
    description: "List the tries of a task's group, with those whose check passed first.",
    agents: "restricted",
    output: z.array(Try),
  },
  task_patch: {
    description: "Change a task that has not started. Later, `land` can still change, `after` " +
      "while it is stopped, and `priority` while it is queued or paused. An empty `agent`, " +
      "`model`, `effort` or `check` goes back to the default.",
    agents: "steps",
    body: z.strictObject({
      ...job,
      restricted: restraints.restricted,
      max_task_cost_usd: restraints.max_task_cost_usd,
    }),
    bodyRequired: true,
    largeBody: true,
    output: Task,
  },
  task_delete: {
    description: "Delete an archived task with its runs and transcripts.",
    agents: "none",
    query: z.object({ delete_branch: query.flag.optional() }),
    body: z.strictObject({ delete_branch: z.boolean().optional() }),
    output: z.object({ deleted: z.literal(true), branch: BranchOutcome.optional() }),
  },
  task_workflow: {
    description: "Read the workflow that a task runs, as expanded at its creation.",
    agents: "restricted",
    output: z.object({
      task_id: Count,
      name: z.string(),
      errors: z.array(Finding).optional(),
      error: z.string().nullable(),
      definition: Definition.nullable(),
    }),
  },
  task_diff: {
    description: "Read all of a task's changes as a patch, or with `by=lane` as JSON sections. " +
      "With `step`, only what that step did; with `since`, what has changed since the diff of that tree.",
    agents: "restricted",
    query: z.object({ by: z.enum(["lane"]), step: z.string(), since: Tree, ...patchExtent })
      .partial(),
    output: { media: "text/plain", json: LaneDiffs },
  },
  task_events: {
    description: "Stream a task's durable events and the live output of its steps.",
    agents: "restricted",
    headers: RESUME_HEADER,
    output: { media: "text/event-stream" },
  },
  task_steps: {
    description: "List every attempt and decision of a task.",
    agents: "restricted",
    output: z.array(StepRun),
  },
  task_transcript: {
    description: "Read an attempt's transcript, from byte `offset` or for its last `tail` bytes. " +
      "Over HTTP, `X-Next-Offset` tells where to go on from, and a WebSocket follows it.",
    agents: "restricted",
    query: z.object({
      offset: query.integer(0),
      tail: query.integer(0),
      format: z.enum(["raw", "normalized"]),
    }).partial(),
    output: { media: "application/x-ndjson" },
  },
  step_status: {
    description: "Set the one-line status of a running step. An empty message clears it.",
    agents: "restricted",
    body: z.strictObject({ message: z.string().default("") }),
    bodyRequired: true,
    output: z.object({ message: z.string() }),
  },
} as const satisfies Record<string, Operation>;

import * as z from "zod";
import { KIB, MIB } from "../../base/text.ts";
import { LAND_STRATEGIES } from "../../task/landing.ts";
import type { Action } from "../../task/states.ts";
import { Chat } from "../chats/chats.ts";
import { Files, Fresh, Message, SayEffect, saying } from "../messages.ts";
import type { AgentAccess, Operation } from "../operation.ts";
import {
  Count,
  Decision,
  Empty,
  Fields,
  fileChoices,
  Name,
  query,
  selection,
  text,
  Tree,
} from "../values.ts";
import { Reply, restraints } from "./operations.ts";
import { ArchiveBody, BranchOutcome, Task } from "./tasks.ts";

function plain(description: string, agents: AgentAccess) {
  return { description, agents, body: Empty, output: Task };
}

function deciding(description: string) {
  return {
    ...plain(description, "clients"),
    body: z.strictObject({ decision: Decision.optional() }),
  };
}

export const actionOperations = {
  task_cancel: plain("Abort a task and its lanes. Files and branches stay.", "steps"),
  task_pause: plain("Hold a task; a running one pauses before its next top-level step.", "steps"),
  task_resume: plain(
    "Queue a paused task, withdraw a pause that has not taken effect, or end an attachment.",
    "clients",
  ),
  task_approve: deciding("Pass the gate at which a task waits."),
  task_reject: deciding("Refuse the gate at which a task waits, which blocks it."),
  task_skip: deciding("Move a blocked or waiting task past its current step."),
  task_answer: {
    description: "Answer the question or permission request of a task's agent.",
    agents: "clients",
    body: Reply,
    bodyRequired: true,
    largeBody: true,
    output: Task,
  },
  task_retry: {
    description: "Run the current step again with a full budget, and retry all blocked lanes.",
    agents: "steps",
    body: z.strictObject({
      step: Name.describe("The member of a group or loop to edit; by default the one that failed"),
      prompt_override: text(MIB),
      run_override: text(16 * KIB),
      check_override: text(16 * KIB).describe("Only a person may give this"),
      branch_override: Name,
      drop_lanes: z.array(z.string()),
      fresh: Fresh,
      decision: Decision,
      ...restraints,
    }).partial(),
    largeBody: true,
    output: Task.extend({ retried_descendants: Count }),
  },
  task_repair: {
    description: "Have an agent work on a blocked task's files. The task then blocks as before.",
    agents: "steps",
    body: z.strictObject({ prompt: text(MIB), fresh: Fresh.optional(), ...selection }),
    largeBody: true,
    output: Task,
  },
  task_follow_up: {
    description: "Run one more prompt, command or workflow in a finished task's worktree.",
    agents: "steps",
    body: z.strictObject({
      prompt: text(MIB),
      run: text(MIB),
      workflow: z.string(),
      fields: Fields,
      files: Files,
      fresh: Fresh,
      ...selection,
      ...restraints,
    }).partial(),
    largeBody: true,
    output: Task,
  },
  task_revise: {
    description: "Have an agent act on the open comments. The task then returns to where it was.",
    agents: "none",
    body: z.strictObject({ prompt: text(MIB), fresh: Fresh, ...selection }).partial(),
    largeBody: true,
    output: Task,
  },
  task_rewind: {
    description: "Put a task's files and branch back to before the step `to`, and run on from " +
      "there. `undo` takes the last rewind back.",
    agents: "none",
    body: z.strictObject({
      to: Name,
      prompt: text(MIB),
      paused: z.boolean(),
      undo: z.boolean(),
      decision: Decision,
    }).partial(),
    largeBody: true,
    output: Task.extend({
      commands_run: z.array(z.string()).describe("Later command steps, whose effects remain"),
    }),
  },
  task_say: {
    ...saying,
    description:
      "Tell a task's agent something. A task that has stopped starts again to act on it.",
    output: Task.extend({ message: Message, effect: SayEffect }),
  },
  task_attach: {
    description: "Hold a task for a person, until it is resumed, and give the command that opens " +
      "its agent's session.",
    agents: "none",
    body: Empty,
    output: z.object({
      argv: z.array(z.string()),
      cwd: z.string(),
      env: z.record(z.string(), z.string()),
    }),
  },
  task_sync: {
    description: "Merge the base, and the present work of the tasks before it, into a finished " +
      "task, and check it again. A conflict is refused, unless `resolve` gives it to its agent.",
    agents: "steps",
    body: z.strictObject({ resolve: z.boolean().optional() }),
    output: Task.extend({
      up_to_date: z.boolean().describe("There was nothing to merge"),
    }),
  },
  task_pick: {
    description: "Keep one of a group of tries. The others are cancelled and archived, and what " +
      "waits for the group goes on from this one.",
    agents: "none",
    body: Empty,
    output: Task,
  },
  task_chat: {
    description: "Open a chat in a stopped task's worktree. It locks the task until it closes.",
    agents: "none",
    body: z.strictObject({ title: text(KIB).optional(), fresh: Fresh.optional(), ...selection }),
    status: 201,
    output: Chat,
  },
  task_archive: {
    description: "Remove a finished task's worktree, and its branch if that holds no commit.",
    agents: "steps",
    query: z.object({ force: query.flag.optional() }),
    body: ArchiveBody,
    output: Task.extend({ branch: BranchOutcome.optional() }),
  },
  task_land: {
    description:
      "Queue a done or cancelled task to be merged into its base branch, if the result passes the " +
      "project's check. The outcome is a task.landed or task.land_failed event.",
    agents: "none",
    body: z.strictObject({
      strategy: z.enum(LAND_STRATEGIES),
      message: text(32 * KIB),
      check: z.boolean(),
      archive: z.boolean(),
      resolve: z.boolean(),
      onto: Name.describe("Makes this branch the base, of the tasks after it too"),
      tree: Tree,
      ...fileChoices,
    }).partial(),
    output: Task,
  },
  task_land_cancel: {
    description: "Give up a task's landing, or its `land`, unless it is already moving the base.",
    agents: "none",
    output: Task,
  },
} as const satisfies Record<
  `task_${Exclude<Action, "delete" | "priority" | "edit"> | "land_cancel" | "say" | "attach"}`,
  Operation
>;

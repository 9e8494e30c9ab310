import { CONFINEMENTS } from "../../task/confinement.ts";
import * as z from "zod";
import { KIB, MIB } from "../../base/text.ts";
import { CHAT_STATES, TURN_FAILURES, TURN_STATES } from "../../task/chat-states.ts";
import { RESUME_HEADER } from "../daemon.ts";
import { Files, Fresh, Message, saying } from "../messages.ts";
import { SubagentFields } from "./delegation.ts";
import type { Operation } from "../operation.ts";
import { Reply, taskOperations } from "../tasks/operations.ts";
import {
  ArchiveBody,
  BaseRefresh,
  BranchOutcome,
  CostIncomplete,
  PendingInput,
  Task,
} from "../tasks/tasks.ts";
import { Count, Empty, Name, query, selection, text, Time } from "../values.ts";

const optional = z.string().optional();
const State = z.enum(CHAT_STATES);

export const Chat = z.object({
  id: Count,
  project_id: Count,
  title: z.string(),
  state: State,
  agent: z.string(),
  model: optional,
  effort: optional,
  restricted: z.boolean(),
  branch: z.string(),
  base_branch: z.string(),
  base_sha: optional,
  base_refresh: BaseRefresh.nullable(),
  worktree_path: optional,
  session_id: optional,
  pending_input: PendingInput.optional(),
  decision: z.string().describe("Changes whenever the chat waits on something new"),
  handoff_task_id: Count.optional(),
  linked_task_id: Count.optional(),
  ...SubagentFields.partial().shape,
  created_at: Time,
  updated_at: Time,
}).meta({ id: "Chat" });
export type Chat = z.infer<typeof Chat>;

export const Turn = z.object({
  id: Count,
  chat_id: Count,
  seq: Count,
  prompt: z.string(),
  state: z.enum(TURN_STATES),
  fail_reason: z.enum(TURN_FAILURES).optional(),
  error_message: optional,
  result_text: optional,
  session_id: optional,
  input_tokens: Count,
  output_tokens: Count,
  cost_usd: z.number().nullable(),
  cost_incomplete: CostIncomplete,
  status_message: optional.describe("Why a running turn stands still"),
  exit_code: Count.optional(),
  sandbox: z.enum(CONFINEMENTS).optional(),
  started_at: Time,
  ended_at: Time.optional(),
  duration_ms: Count.optional(),
}).meta({ id: "Turn" });
export type Turn = z.infer<typeof Turn>;

const { task_create, task_delete, task_transcript } = taskOperations;

/** No agent is offered these: a turn starts outside admission and the limits on chains. */
export const chatOperations = {
  chat_list: {
    description: "List chats, newest first. Those that have ended are left out unless asked for.",
    agents: "chats",
    query: z.object({
      project_id: query.integer(1),
      task_id: query.integer(1),
      state: z.array(State),
      archived: z.enum(["false", "true", "all"]),
      archived_before: query.time,
      archived_since: query.time,
      limit: query.integer(0),
      offset: query.integer(0),
    }).partial(),
    output: z.object({ chats: z.array(Chat) }),
  },
  chat_create: {
    description: "Start a chat with an agent, in a new worktree of its own.",
    agents: "none",
    body: z.strictObject({
      project_id: Count,
      title: text(KIB),
      base_branch: Name.optional(),
      ...selection,
    }),
    status: 201,
    output: Chat,
  },
  chat_get: {
    description: "Read a chat with its turns.",
    agents: "chats",
    output: z.object({ chat: Chat, turns: z.array(Turn), messages: z.array(Message).optional() }),
  },
  chat_delete: { ...task_delete, description: "Delete an archived or closed chat for good." },
  chat_send: {
    description: "Start a turn, which resumes the agent's session. Refused during another.",
    agents: "none",
    body: z.strictObject({ message: text(MIB), files: Files.optional() }),
    largeBody: true,
    status: 202,
    output: Turn,
  },
  chat_say: {
    ...saying,
    description: "Tell a chat's agent something: in the turn under way, or else in a new one.",
    output: Message,
  },
  chat_answer: {
    description: "Answer the question or permission request of a chat's agent.",
    agents: "none",
    body: Reply,
    bodyRequired: true,
    largeBody: true,
  },
  chat_cancel: { description: "Stop the running turn.", agents: "chats", body: Empty },
  chat_archive: {
    description: "Remove a chat's worktree, and its branch if that holds no commit.",
    agents: "chats",
    query: z.object({ force: query.flag.optional() }),
    body: ArchiveBody,
    output: Chat.extend({
      branch_outcome: BranchOutcome.optional(),
      warnings: z.array(z.string()).optional(),
    }),
  },
  chat_handoff: {
    description: "Create a task that adopts a chat's worktree and branch as they are.",
    agents: "none",
    body: task_create.body.partial({ project_id: true })
      .omit({ after: true, agents: true, tries: true }).extend({ fresh: Fresh.optional() }),
    largeBody: true,
    status: 201,
    output: z.object({ task: Task, chat: Chat }),
  },
  chat_close: {
    description: "End a task's chat, stopping any turn, which unlocks the task.",
    agents: "none",
    body: Empty,
    output: Chat,
  },
  chat_transcript: {
    ...task_transcript,
    description: "Read a turn's transcript. `X-Next-Offset` tells where to go on from.",
    agents: "chats",
  },
  chat_events: {
    description: "Stream a chat's durable events and the live output of its turns.",
    agents: "chats",
    headers: RESUME_HEADER,
    output: { media: "text/event-stream" },
  },
} as const satisfies Record<string, Operation>;

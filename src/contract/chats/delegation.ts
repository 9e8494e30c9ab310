import * as z from "zod";
import { MIB } from "../../base/text.ts";
import type { Operation } from "../operation.ts";
import { Count, query, text } from "../values.ts";

/** One repository's checkout in a subagent's directory. */
export const SubagentWorktree = z.object({
  project_id: Count,
  project: z.string(),
  path: z.string(),
}).meta({ id: "SubagentWorktree" });
export type SubagentWorktree = z.infer<typeof SubagentWorktree>;

/** What a chat has besides when it is a subagent. */
export const SubagentFields = z.object({
  coordinator: z.string(),
  peer_of: Count.optional(),
  archive_on_completion: z.boolean(),
  queued_messages: Count,
  worktrees: z.array(SubagentWorktree),
});

export const InboxItem = z.object({
  id: Count,
  chat_id: Count,
  title: z.string(),
  status: z.enum(["completed", "failed"]),
  reason: z.string().optional(),
  result: z.string(),
  branch: z.string(),
  worktrees: z.array(SubagentWorktree),
  dirty: z.boolean(),
}).meta({ id: "InboxItem" });
export type InboxItem = z.infer<typeof InboxItem>;

export const Coordinator = z.string().regex(
  /^(chat:[1-9]\d{0,14}|session:[A-Za-z0-9][A-Za-z0-9._-]{0,127})$/,
  "must be chat:ID or session:NAME, where NAME has letters, digits, dots, dashes or underscores",
);

export const inboxOperations = {
  inbox_read: {
    description: "Read the subagents' results that wait for a coordinator, such as " +
      "`session:default`. With `wait`, blocks for up to that many seconds (1800 at most) until " +
      "there is one, or no turn is `pending`. Each is repeated until it is acknowledged.",
    agents: "chats",
    query: z.object({
      project_id: query.integer(1),
      coordinator: Coordinator,
      wait: query.integer(0).optional(),
    }),
    output: z.object({ items: z.array(InboxItem), pending: Count }),
  },
  inbox_ack: {
    description: "Acknowledge results, which takes them out of the inbox.",
    agents: "chats",
    body: z.strictObject({ ids: z.array(z.int().min(1)) }),
  },
} as const satisfies Record<string, Operation>;

const ScratchVersion = z.object({ path: z.string(), version: z.string() });

export const scratchOperations = {
  scratch_list: {
    description: "List the notes that a project's agents share.",
    agents: "steps",
    output: z.object({
      path: z.string(),
      files: z.array(z.object({ name: z.string(), version: z.string(), size: Count })),
    }),
  },
  scratch_read: {
    description: "Read a shared note, with the version that a write must name.",
    agents: "steps",
    output: ScratchVersion.extend({ content: z.string() }),
  },
  scratch_write: {
    description: "Replace a shared note, if it is still at `if_version`; `new` means absent.",
    agents: "steps",
    body: z.strictObject({ content: text(MIB), if_version: z.string().min(1) }),
    largeBody: true,
    output: ScratchVersion,
  },
} as const satisfies Record<string, Operation>;

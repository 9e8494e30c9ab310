import * as z from "zod";
import { KIB, MIB } from "../../base/text.ts";
import { Chat } from "./chats.ts";
import { Coordinator } from "./delegation.ts";
import type { Operation } from "../operation.ts";
import { Count, Name, query, text } from "../values.ts";

const Message = text(MIB).refine((message) => message.trim() !== "", "must not be blank");

export const subagentOperations = {
  subagent_run: {
    description: "Start a subagent in a worktree of its own, and return at once. Each of its " +
      "turns ends as one result in the inbox of `coordinator`, such as `session:default`. " +
      "`agent` may be `auto`; `peer_of` shares another subagent's worktree, to review it.",
    agents: "chats",
    body: z.strictObject({
      project_id: Count,
      coordinator: Coordinator,
      agent: Name.min(1),
      title: text(KIB),
      prompt: Message,
      model: Name.optional(),
      archive_on_completion: z.boolean().optional(),
      peer_of: Count.optional(),
      with_projects: z.array(Count).optional(),
    }),
    largeBody: true,
    status: 201,
    output: Chat,
  },
  subagent_send: {
    description: "Queue another message for a subagent. Its answer comes to the inbox.",
    agents: "chats",
    body: z.strictObject({ message: Message }),
    largeBody: true,
    status: 202,
    output: Chat,
  },
  subagent_peek: {
    description: "Read the last lines of a subagent's newest turn, 30 unless told.",
    agents: "chats",
    query: z.object({ lines: query.integer(1).optional() }),
    output: z.object({ state: Chat.shape.state, lines: z.array(z.string()) }),
  },
} as const satisfies Record<string, Operation>;

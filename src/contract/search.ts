import * as z from "zod";
import { KIB } from "../base/text.ts";
import { CHAT_STATES } from "../task/chat-states.ts";
import { TASK_STATES } from "../task/states.ts";
import type { Operation } from "./operation.ts";
import { Count, query, text } from "./values.ts";

const SnippetPart = z.object({ text: z.string(), match: z.boolean() });
export type SnippetPart = z.infer<typeof SnippetPart>;

const SearchHit = z.object({
  kind: z.enum(["task", "chat"]),
  id: Count,
  title: z.string(),
  state: z.enum([...TASK_STATES, ...CHAT_STATES]),
  project_id: Count,
  project_name: z.string(),
  place: z.enum(["id", "title", "description", "result", "comment", "message", "prompt"])
    .describe("Where the match is. A `prompt` is the message that began a chat's turn"),
  source_id: Count.nullable().describe("The run, comment or message that has the match"),
  snippet: z.array(SnippetPart),
}).meta({ id: "SearchHit" });
export type SearchHit = z.infer<typeof SearchHit>;

const SearchResults = z.object({
  hits: z.array(SearchHit),
  more: z.boolean().describe("Whether the limit has left any out"),
});
export type SearchResults = z.infer<typeof SearchResults>;

export const searchOperations = {
  search: {
    description: "Find tasks and chats, archived ones too, by the words `q` in a title, " +
      "description, result, comment or message. Title matches come first, then the newest.",
    agents: "restricted",
    query: z.object({
      q: text(KIB).refine((words) => words.trim() !== "", "must not be blank"),
      project_id: query.integer(1).optional(),
      limit: query.integer(1).pipe(z.int().max(500)).optional(),
    }),
    output: SearchResults,
  },
} as const satisfies Record<string, Operation>;

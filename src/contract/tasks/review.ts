import * as z from "zod";
import { KIB } from "../../base/text.ts";
import type { Operation } from "../operation.ts";
import { Count, text, Tree } from "../values.ts";

const Side = z.enum(["new", "old"]);

export const Comment = z.object({
  id: Count,
  path: z.string(),
  line: Count,
  side: Side,
  /** The line's text when the comment was made. */
  quote: z.string(),
  body: z.string(),
  state: z.enum(["open", "sent"]),
});

export type Comment = z.output<typeof Comment>;

export const reviewOperations = {
  task_comment_list: {
    description: "List the review comments on a task's diff, oldest first.",
    agents: "restricted",
    output: z.array(Comment),
  },
  task_comment_create: {
    description: "Comment on a line of a task's diff, for the next revision.",
    agents: "none",
    body: z.strictObject({
      path: text(4 * KIB),
      line: z.int().min(1),
      side: Side.optional(),
      body: text(32 * KIB),
      tree: Tree.optional(),
    }),
    status: 201,
    output: Comment,
  },
  task_comment_delete: { description: "Remove a review comment.", agents: "none" },
} as const satisfies Record<string, Operation>;

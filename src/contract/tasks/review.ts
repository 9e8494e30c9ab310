import * as z from "zod";
import { KIB } from "../../base/text.ts";
import type { Operation } from "../operation.ts";
import { Count, Name, text, Tree } from "../values.ts";
import { LandPreview } from "./landing.ts";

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
  task_comment_edit: {
    description: "Change the text of a review comment. One that was sent is open again.",
    agents: "none",
    body: z.strictObject({ body: text(32 * KIB) }),
    output: Comment,
  },
  task_comment_delete: { description: "Remove a review comment.", agents: "none" },
  task_comment_restore: {
    description: "Bring back a review comment that was removed.",
    agents: "none",
    output: Comment,
  },
  task_land_preview: {
    description: "Say which check a landing would run now, and how many comments are still open.",
    agents: "none",
    query: z.object({ onto: Name.optional() }),
    output: LandPreview,
  },
} as const satisfies Record<string, Operation>;

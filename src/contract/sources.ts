import * as z from "zod";
import type { Operation } from "./operation.ts";
import { WrittenTrigger } from "./triggers.ts";
import { query } from "./values.ts";
import { Written } from "./workflows.ts";

const version = z.string().min(1);

const listed = z.object({
  file: z.string().describe("A `file` of the list of workflows"),
  project_id: query.integer(1).optional(),
});

/** The whole text of a workflow's or a trigger's file, for an editor. */
export const sourceOperations = {
  workflow_source: {
    description: "Read the text of a workflow's file, valid or not.",
    agents: "none",
    query: listed,
    output: z.object({ source: z.string(), version }),
  },
  workflow_write: {
    description: "Replace a workflow's file with valid text, if it is still at `version`.",
    agents: "none",
    query: listed,
    body: z.strictObject({ source: z.string(), version }),
    largeBody: true,
    output: Written,
  },
  workflow_delete: {
    description: "Delete a workflow's file, if it is still at `version`. Tasks keep their copy.",
    agents: "none",
    query: listed.extend({ version }),
  },
  trigger_write: {
    description: "Replace a trigger's file with valid text, if it is still at `version`.",
    agents: "none",
    body: z.strictObject({
      source: z.string(),
      version,
      accept_dangers: z.boolean().optional().describe(
        "Without it, text that brings a dangerous value into force is refused as `dangerous_values`",
      ),
    }),
    largeBody: true,
    output: WrittenTrigger,
  },
} as const satisfies Record<string, Operation>;

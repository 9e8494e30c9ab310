import { z } from "zod";
import { KIB, MIB } from "../base/text.ts";
import { SAY_EFFECTS } from "../task/messages.ts";
import type { Operation } from "./operation.ts";
import { Count, text, Time } from "./values.ts";

export const Files = z.array(z.uuid()).max(20).describe("The ids of uploads to attach");

export const Fresh = z.boolean().describe("Start a new session in place of continuing the last");

export const Message = z.object({
  id: Count,
  text: z.string().describe("Empty where files came with a prompt"),
  files: z.array(z.object({ name: z.string(), bytes: Count })),
  state: z.enum(["waiting", "delivered", "dropped"]),
  run_id: Count.nullable().describe("The run or turn it went to, unless as a turn's prompt"),
  created_at: Time,
}).meta({ id: "Message" });
export type Message = z.infer<typeof Message>;

export const SayEffect = z.enum(SAY_EFFECTS).describe("How a message reaches an agent");

/** What saying something to a task and to a chat have in common. */
export const saying = {
  agents: "none",
  headers: { "Idempotency-Key": "Repeating a request with its key says nothing again" },
  body: z.strictObject({
    text: text(MIB),
    files: Files.optional(),
    now: z.boolean().optional().describe("Interrupt whatever the agent is doing"),
  }),
  largeBody: true,
  status: 202,
} as const;

export const fileOperations = {
  file_upload: {
    description: "Keep the body, a file of up to 25 MiB, for one request to attach within a day.",
    agents: "none",
    query: z.object({ name: text(KIB) }),
    status: 201,
    output: z.object({ id: z.string(), name: z.string(), bytes: Count }),
  },
} as const satisfies Record<string, Operation>;

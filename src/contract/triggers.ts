import * as z from "zod";
import type { Operation } from "./operation.ts";
import { Count, Empty, Name, query, Time } from "./values.ts";
import { Finding, PatchOp } from "./workflows.ts";

const JsonObject = z.record(z.string(), z.unknown());
const ActionType = z.enum(["create_task", "follow_up", "retry", "cancel"]);

const Outcome = z.enum([
  "fired",
  "seeded",
  "filtered",
  "deduped",
  "rate_limited",
  "superseded",
  "queued",
  "refused",
  "error",
]);
export type Outcome = z.infer<typeof Outcome>;

const Refusal = z.object({
  code: z.string(),
  details: z.record(z.string(), z.string()).optional(),
  hint: z.string().optional(),
}).meta({ id: "Refusal", description: "A refused request's error, but for its message" });
export type Refusal = z.infer<typeof Refusal>;

const Trouble = z.object({
  kind: z.enum(["no_secret", "cannot_fire", "refusing"]),
  message: z.string(),
  hint: z.string().optional(),
}).meta({ description: "What keeps a valid trigger from starting work" });
export type Trouble = z.infer<typeof Trouble>;

const TriggerRow = z.object({
  id: z.string(),
  file: z.string(),
  version: z.string(),
  valid: z.boolean(),
  errors: z.array(Finding),
  enabled: z.boolean(),
  armed: z.boolean(),
  disarmed_reason: z.string().optional(),
  trouble: Trouble.optional(),
  source_type: z.string().optional(),
  action_type: ActionType.optional(),
  project_id: Count.optional(),
  on_fire: z.enum(["propose", "create"]).optional(),
  permission: z.enum(["restricted", "workflow"]).optional(),
  poll: z.object({
    seeded: z.boolean(),
    last_poll_at: Time.nullable(),
    ok: z.boolean(),
    error: z.string().optional(),
    last_fire_at: Time.nullable(),
  }),
}).meta({ id: "Trigger" });
export type TriggerRow = z.infer<typeof TriggerRow>;

const Delivery = z.object({
  id: Count,
  trigger_id: z.string(),
  event_id: z.string(),
  dedupe_key: z.string(),
  concurrency_key: z.string().optional(),
  outcome: Outcome,
  task_id: Count.nullable(),
  superseded_task_id: Count.nullable(),
  detail: z.string().optional(),
  refusal: Refusal.optional(),
  count: Count.describe("How often the event had this outcome, from `created_at` to `last_at`"),
  created_at: Time,
  last_at: Time,
}).meta({ id: "Delivery" });
export type Delivery = z.infer<typeof Delivery>;

const TriggerRequest = z.object({
  type: ActionType,
  method: z.literal("POST"),
  path: z.string(),
  branch: z.string().optional(),
  task_id: Count.optional(),
  body: JsonObject.optional(),
});
export type TriggerRequest = z.infer<typeof TriggerRequest>;

const Judgement = z.object({
  event_id: z.string(),
  matched: z.boolean(),
  match_miss: z.string().optional(),
  if: z.boolean().optional(),
  if_rendered: z.string().optional(),
  dedupe_key: z.string().optional(),
  would_dedupe: z.boolean(),
  overrun: z.string().optional(),
  concurrency_key: z.string().optional(),
  in_flight: z.array(Count).optional(),
  would_skip: z.boolean().optional(),
  would_cancel: z.boolean().optional(),
  would_queue: z.boolean().optional(),
  action: TriggerRequest.optional(),
  outcome: Outcome,
  error: z.string().optional(),
  refusal: Refusal.optional(),
}).meta({ id: "Judgement" });
export type Judgement = z.infer<typeof Judgement>;

export const WrittenTrigger = z.object({
  id: z.string(),
  file: z.string(),
  version: z.string(),
  errors: z.array(Finding),
});

const Fields = z.array(z.object({
  name: z.string(),
  control: z.string(),
  values: z.array(z.string()).optional(),
  required: z.boolean().optional(),
  default: z.string().optional(),
  help: z.string().optional(),
  dangerous: z.array(z.object({ value: z.string(), warning: z.string() })).optional(),
}));

const Variants = z.array(z.object({
  type: z.string(),
  fields: Fields,
  help: z.string().optional(),
  events: z.array(z.string()).optional(),
  trusted: z.array(z.string()).optional(),
}));

const version = z.string().min(1);

export const triggerOperations = {
  trigger_list: {
    description: "List triggers, broken files included. `enabled` is the switch for them all.",
    agents: "restricted",
    output: z.object({ enabled: z.boolean(), dir: z.string(), triggers: z.array(TriggerRow) }),
  },
  trigger_create: {
    description: "Write a new trigger file: a disabled one that polls a command.",
    agents: "none",
    body: z.strictObject({
      id: Name,
      project_id: z.int().min(1),
      poll_interval: z.string().optional(),
      command: z.array(z.string()).optional(),
      workflow: z.string().optional(),
      title: z.string().optional(),
    }),
    status: 201,
    output: WrittenTrigger,
  },
  trigger_schema: {
    description: "Describe the keys of a trigger file, for form-based editors.",
    agents: "restricted",
    output: z.object({
      top_level: Fields,
      sources: Variants,
      actions: Variants,
      limits: Fields,
      signature: Fields,
    }),
  },
  trigger_validate: {
    description: "Check a trigger's source without storing it. `id` is the name it should have.",
    agents: "restricted",
    body: z.strictObject({ source: z.string(), id: z.string().optional() }),
    largeBody: true,
    output: z.object({ valid: z.boolean(), errors: z.array(Finding) }),
  },
  trigger_get: {
    description: "Read one trigger in full. `definition` is null if its file is broken.",
    agents: "restricted",
    output: TriggerRow.extend({
      source: z.string(),
      definition: JsonObject.nullable(),
      sample: JsonObject.describe("An event that fits it, to start a dry run from").optional(),
    }),
  },
  trigger_patch: {
    description: "Edit a trigger file in place, if it is still at `version` and stays valid.",
    agents: "none",
    body: z.strictObject({ version, ops: z.array(PatchOp).min(1).max(512) }),
    largeBody: true,
    output: WrittenTrigger,
  },
  trigger_delete: {
    description: "Delete a trigger file, if it is still at `version`. Its deliveries stay.",
    agents: "none",
    query: z.object({ version }),
  },
  trigger_deliveries: {
    description: "List what became of a trigger's events, newest first. Repeats are counted.",
    agents: "restricted",
    query: z.object({
      outcome: Outcome.optional(),
      limit: query.integer(1).pipe(z.int().max(1000)).optional(),
      before: query.integer(1).describe("The `next_before` of the page before").optional(),
    }),
    output: z.object({ deliveries: z.array(Delivery), next_before: Count.nullable() }),
  },
  trigger_test: {
    description: "Judge a sample event, and validate its request. Nothing is sent or stored.",
    agents: "restricted",
    body: z.strictObject({ event: JsonObject }),
    largeBody: true,
    output: Judgement,
  },
  trigger_poll: {
    description: "Run a trigger's command or listing and judge it. Nothing is sent or stored.",
    agents: "steps",
    body: Empty,
    output: z.object({
      seed: z.boolean(),
      events: z.array(Judgement),
      truncated: Count,
      refused: Count,
      cursor: z.string().optional(),
      error: z.string().optional(),
    }),
  },
  trigger_push: {
    description: "Deliver the body, a signed JSON object of up to 4 MiB, to an `http` trigger.",
    agents: "none",
    headers: {
      "X-Hub-Signature-256": "`sha256=` and the HMAC-SHA256 of the raw body, in hex",
      "X-GitHub-Delivery": "The event's id, unless the body has a string `id`",
    },
    output: Judgement.extend({
      delivery_id: Count,
      task_id: Count.optional(),
      superseded_task_id: Count.optional(),
      detail: z.string().optional(),
    }),
  },
} as const satisfies Record<string, Operation>;

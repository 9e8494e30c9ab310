import * as z from "zod";
import type { Operation } from "./operation.ts";
import { query, Time } from "./values.ts";

const Verdict = z.enum(["supported", "unsupported", "unknown"]);
const Choices = z.array(z.object({ value: z.string(), source: z.enum(["cli", "curated"]) }));

export const Quota = z.object({
  spent: z.boolean(),
  used_percent: z.number().nullable(),
  window: z.string().nullable(),
  observed_at: Time,
  resets_at: Time,
  resets_at_reported: z.boolean(),
  source: z.string(),
  windows: z.array(z.object({
    name: z.string(),
    used_percent: z.number(),
    window: z.string(),
    resets_at: Time,
    resets_at_reported: z.boolean(),
  })),
}).meta({ id: "Quota" });
export type Quota = z.infer<typeof Quota>;

export const AgentSummary = z.object({
  name: z.string(),
  available: z.boolean(),
  path: z.string().optional(),
  version: z.string().optional(),
  error: z.string().optional(),
  logged_in: z.boolean().nullable(),
  supports_input: z.boolean(),
  version_verdict: z.enum(["tested", "untested", "incompatible", ""]),
  tested_versions: z.string().optional(),
  restricted_verdict: Verdict,
  quota: Quota.nullable(),
});

export const AgentInfo = AgentSummary.extend({
  input_verdict: Verdict,
  supports_resume: z.boolean().nullable(),
  models: Choices,
  efforts: Choices,
  default_model: z.string(),
  default_effort: z.string(),
  probed_at: Time,
  probe_error: z.string().nullable(),
}).meta({ id: "Agent" });
export type AgentInfo = z.infer<typeof AgentInfo>;

export const agentOperations = {
  agent_list: {
    description: "List the agents with their health, catalogs and quota. `refresh` probes again.",
    agents: "restricted",
    query: z.object({ refresh: query.flag.optional() }),
    output: z.object({ agents: z.array(AgentInfo) }),
  },
  agent_quota: {
    description: "Report how much of an agent's quota is used. A reading holds no task.",
    agents: "none",
    body: z.strictObject({
      source: z.string().min(1),
      windows: z.array(z.strictObject({
        name: z.string(),
        used_percent: z.number().min(0),
        window: z.string().default(""),
        resets_at: query.time.optional(),
      })).min(1),
    }),
  },
} as const satisfies Record<string, Operation>;

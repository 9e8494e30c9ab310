import * as z from "zod";
import { AgentSummary } from "./agents.ts";
import type { Operation } from "./operation.ts";
import { Count, query, Time } from "./values.ts";

const Config = z.record(z.string(), z.unknown()).meta({
  id: "Config",
  description: "The keys of config.yaml, nested alike",
});

export const Info = z.object({
  version: z.string(),
  commit: z.string(),
  built: z.string(),
  pid: Count,
  started_at: Time,
  uptime_seconds: Count,
  listen: z.string(),
  max_parallel_tasks: Count,
  slots: z.object({ used: Count, lanes: Count, awaiting_input: Count }),
  max_parallel_chats: Count,
  chat_slots: z.object({ used: Count, awaiting_input: Count }),
  max_daily_cost_usd: z.number(),
  spent_today_usd: z.number().describe(
    "By every agent run that began today, on the daemon's clock",
  ),
  agents: z.array(AgentSummary),
  /** As of the daemon's start, or of the last gc or doctor's report. */
  orphans: Count,
  container: z.object({
    enabled: z.boolean(),
    image: z.string(),
    runtime: z.string(),
    available: z.boolean(),
    error: z.string().optional(),
  }),
  database: z.object({
    path: z.string(),
    size_bytes: Count,
    wal_bytes: Count,
    shm_bytes: Count,
    total_bytes: Count,
  }),
}).meta({ id: "Info" });
export type Info = z.infer<typeof Info>;

export const RESUME_HEADER = {
  "Last-Event-ID": "Replay the stored events above this id first; 0 replays all",
};

export const daemonOperations = {
  health: {
    description: "Tell whether the daemon answers.",
    agents: "restricted",
    open: true,
    output: z.object({ status: z.literal("ok"), version: z.string() }),
  },
  info: {
    description: "Describe the daemon: build, load, agents and database.",
    agents: "restricted",
    output: Info,
  },
  openapi: {
    description: "This document.",
    agents: "none",
    output: z.record(z.string(), z.unknown()),
  },
  config_get: {
    description: "Read the settings in force.",
    agents: "restricted",
    output: Config,
  },
  config_patch: {
    description: "Change settings, editing config.yaml in place. Absent and null keys stay.",
    agents: "none",
    body: Config,
    bodyRequired: true,
    output: Config,
  },
  daemon_stop: {
    description:
      "Stop the daemon. Running steps are interrupted, and go on with the next one. With " +
      "`drain` it begins nothing more, and stops once they have ended.",
    agents: "none",
    body: z.strictObject({ drain: z.boolean().optional() }),
    status: 202,
    output: z.object({
      stopping: z.literal(true),
      running: z.array(z.object({
        owner: z.enum(["task", "chat"]),
        id: Count,
        title: z.string(),
        step: z.string(),
      })).optional().describe("What it interrupts, or waits for"),
    }),
  },
  events: {
    description: "Stream durable events. `types` is a comma-separated list of exact names.",
    agents: "restricted",
    query: z.object({
      types: z.string(),
      project_id: query.integer(1),
      runs: query.boolean.describe("Also say when a run of any task begins, changes or ends"),
    }).partial(),
    headers: RESUME_HEADER,
    output: { media: "text/event-stream" },
  },
} as const satisfies Record<string, Operation>;

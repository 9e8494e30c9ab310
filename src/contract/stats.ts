import * as z from "zod";
import type { Operation } from "./operation.ts";
import { Count, query, Time } from "./values.ts";

const Grouping = z.enum(["agent", "model", "workflow"]);
export type Grouping = z.infer<typeof Grouping>;

const Figures = z.object({
  attempts: Count.describe("Agent attempts that have ended, interrupted ones included"),
  cost_usd: z.number().nullable().describe("What was reported; null if no attempt reported any"),
  cost_unknown: Count.describe("Attempts whose cost is unreported or incomplete"),
  input_tokens: Count,
  output_tokens: Count,
  first_tries: Count.describe("Attempts that were the first of their step to be checked"),
  first_try_passes: Count,
  first_try_rate: z.number().nullable().describe("From 0 to 1; null without a first try"),
  mean_duration_ms: Count.nullable()
    .describe("Of the attempts that passed or failed, less the time that they waited for a person"),
}).meta({ id: "Figures" });
export type Figures = z.infer<typeof Figures>;

const Series = z.array(Figures.extend({ period: z.string() }))
  .describe("The periods in which an attempt was made, oldest first");

const TurnSpend = z.object({
  turns: Count.describe("Turns that have ended"),
  cost_usd: z.number().nullable().describe("What was reported; null if no turn reported any"),
  cost_unknown: Count.describe("Turns whose cost is unreported or incomplete"),
  input_tokens: Count,
  output_tokens: Count,
}).meta({ id: "TurnSpend" });
export type TurnSpend = z.infer<typeof TurnSpend>;

const Group = z.object({
  name: z.string().describe("Empty for the attempts that left the model to the agent"),
  total: Figures,
  series: Series,
});

const Stats = z.object({
  since: Time,
  by: Grouping,
  unit: z.enum(["day", "week", "month"]),
  periods: z.array(z.string()).describe("The first day of each period up to today, oldest first"),
  total: Figures.describe("Of tasks alone"),
  series: Series,
  groups: z.array(Group).describe("Dearest first"),
  failures: z.array(z.object({ reason: z.string(), count: Count }))
    .describe("Failed attempts of any type of step, commonest first"),
  chats: TurnSpend.describe("Of chats that are not subagents"),
  subagents: TurnSpend,
  picks: z.array(z.object({ name: z.string(), tries: Count, wins: Count }))
    .describe("Of the groups of tries from which one was picked, by `by`; most wins first"),
}).meta({ id: "Stats" });
export type Stats = z.infer<typeof Stats>;

export const statsOperations = {
  stats: {
    description: "Spend, first-try pass rate and duration of agent attempts over time, why " +
      "attempts failed, and what chats and subagents cost. Defaults: the last 30 days, `by` " +
      "agent, days counted in `tz` UTC.",
    agents: "restricted",
    query: z.object({
      since: query.time.optional(),
      project_id: query.integer(1).optional(),
      by: Grouping.optional(),
      tz: z.string().optional(),
    }),
    output: Stats,
  },
} as const satisfies Record<string, Operation>;

import * as z from "zod";
import type { Operation } from "./operation.ts";
import { Count, query, Time } from "./values.ts";

const Grouping = z.enum(["agent", "model", "workflow", "project"]);
export type Grouping = z.infer<typeof Grouping>;

const Share = z.object({
  runs: Count.describe("Agents' attempts or turns, those still running included"),
  cost_usd: z.number().nullable().describe("What was reported; null if none reported any"),
  cost_unknown: Count.describe("Runs whose cost is unreported or incomplete"),
}).meta({ id: "Share" });
export type Share = z.infer<typeof Share>;

const Spend = Share.extend({
  input_tokens: Count,
  output_tokens: Count,
  tasks: Share,
  chats: Share,
  subagents: Share,
}).meta({ id: "Spend" });
export type Spend = z.infer<typeof Spend>;

const Figures = z.object({
  spend: Spend.describe("All that was spent. The other figures are of tasks' ended attempts alone"),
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
  .describe("The periods in which an agent ran, oldest first");

const TurnSpend = z.object({
  turns: Count.describe("Turns that have ended"),
  cost_usd: z.number().nullable().describe("What was reported; null if no turn reported any"),
  cost_unknown: Count.describe("Turns whose cost is unreported or incomplete"),
  input_tokens: Count,
  output_tokens: Count,
}).meta({ id: "TurnSpend" });
export type TurnSpend = z.infer<typeof TurnSpend>;

const Group = z.object({
  name: z.string().describe(
    "Empty where the model was left to the agent, and for chats by workflow",
  ),
  total: Figures,
  series: Series,
});

const Stats = z.object({
  since: Time,
  until: Time.nullable().describe("The first moment that is left out; null for up to now"),
  by: Grouping,
  unit: z.enum(["day", "week", "month"]),
  periods: z.array(z.string()).describe("The first day of each period, oldest first"),
  total: Figures,
  series: Series,
  groups: z.array(Group).describe("Dearest first"),
  failures: z.array(z.object({ reason: z.string(), count: Count }))
    .describe("Failed attempts of any type of step, commonest first"),
  chats: TurnSpend.describe("Of chats that are not subagents"),
  subagents: TurnSpend,
  picks: z.array(z.object({ name: z.string(), tries: Count, wins: Count }))
    .describe(
      "Of the groups of tries from which one was picked, by `by`, or by agent for `project`; most wins first",
    ),
}).meta({ id: "Stats" });
export type Stats = z.infer<typeof Stats>;

export const statsOperations = {
  stats: {
    description: "What tasks, chats and subagents spent (`total.spend`), and the first-try pass " +
      "rate, duration and failures of tasks' attempts, over time. Defaults: the last 30 days, " +
      "`by` agent, days counted in `tz` UTC.",
    agents: "restricted",
    query: z.object({
      since: z.string().optional()
        .describe("A date, a time, 7d (today and the six days before), 12h (ago) or all"),
      until: z.string().optional().describe("The same, but a date's whole day is included"),
      project_id: query.integer(1).optional(),
      by: Grouping.optional(),
      tz: z.string().optional(),
    }),
    output: Stats,
  },
} as const satisfies Record<string, Operation>;

import * as z from "zod";
import { LAND_FAILURES, LAND_PHASES, LAND_STRATEGIES } from "../../task/landing.ts";
import { Count, Time } from "../values.ts";

export const Landing = z.object({
  strategy: z.enum(LAND_STRATEGIES),
  phase: z.enum(LAND_PHASES),
  requested_at: Time,
}).meta({ id: "Landing" });

export const LandCheck = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("command"),
    command: z.string(),
    origin: z.string().describe("Such as `from .vincent/project.yaml`"),
    guessed: z.boolean().describe(
      "If it cannot run on the base either, the task lands unchecked",
    ),
  }),
  z.object({ kind: z.literal("none"), why: z.string() }),
  z.object({ kind: z.literal("fault"), why: z.string().describe("What refuses the landing") }),
]).meta({ id: "LandCheck" });
export type LandCheck = z.infer<typeof LandCheck>;

export const LandPreview = z.object({
  check: LandCheck,
  open_comments: Count,
}).meta({ id: "LandPreview" });
export type LandPreview = z.infer<typeof LandPreview>;

export const LandFailure = z.object({
  reason: z.enum(LAND_FAILURES),
  detail: z.string(),
  hint: z.string(),
  /** The files that conflict, or that are in the way. */
  paths: z.array(z.string()),
}).meta({ id: "LandFailure" });
export type LandFailure = z.infer<typeof LandFailure>;

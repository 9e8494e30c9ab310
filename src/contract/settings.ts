import * as z from "zod";
import type { Operation } from "./operation.ts";

const SettingRow = z.object({
  key: z.string(),
  group: z.string(),
  meaning: z.string(),
  form: z.enum(["text", "list", "map"]).describe(
    "In `text`, a list has an item on each line, and a map a NAME=VALUE",
  ),
  choices: z.array(z.string()).optional().describe("All that it, or an item of it, may be"),
  text: z.string().describe("A secret is a placeholder, which keeps it when sent back"),
  default: z.string().optional(),
  secret: z.boolean(),
  needs_restart: z.boolean().describe("It is saved, but not yet in force"),
  version: z.string(),
}).meta({ id: "Setting" });
export type SettingRow = z.infer<typeof SettingRow>;

const Settings = z.object({
  file: z.string(),
  fault: z.string().optional().describe(
    "Why the file does not load; the values are those in force",
  ),
  warnings: z.array(z.string()),
  settings: z.array(SettingRow),
}).meta({ id: "Settings" });

export const settingOperations = {
  setting_list: {
    description: "List every setting as text, with its meaning and default, and no secret.",
    agents: "none",
    output: Settings,
  },
  setting_set: {
    description: "Change one setting, if it is still at `version`.",
    agents: "none",
    body: z.strictObject({ text: z.string(), version: z.string().min(1) }),
    output: Settings,
  },
} as const satisfies Record<string, Operation>;

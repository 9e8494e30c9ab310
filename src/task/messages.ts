import { VincentError } from "../base/errors.ts";
import { MIB } from "../base/text.ts";

export const FILE_LIMIT = 25 * MIB;

export const SAY_EFFECTS = [
  "steer",
  "next_prompt",
  "retry",
  "repair",
  "revise",
  "follow_up",
  "chat",
] as const;

export type SayEffect = typeof SAY_EFFECTS[number];

export function fileTooLarge(name: string): VincentError {
  return new VincentError("payload_too_large", `${name} is over the limit of 25 MiB for a file`, {
    hint: "Attach the part that matters, or tell the agent where the file is.",
  });
}

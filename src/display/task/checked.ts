import type { Checked } from "../../task/checked.ts";
import type { Tone } from "../states.ts";

export const CHECKED_WORDS: Record<Checked, { label: string; tone: Tone }> = {
  passed: { label: "check passed", tone: "good" },
  failed: { label: "check failed", tone: "bad" },
  none: { label: "unchecked", tone: "attention" },
  stale: { label: "check stale", tone: "attention" },
};

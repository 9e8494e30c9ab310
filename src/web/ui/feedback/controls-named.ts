import { withControls } from "../../../display/controls.ts";

/** The daemon's `advice`, with the page's controls for its commands and flags. */
export function withControlsNamed(advice: string, here?: number): string {
  return withControls("web", advice, here);
}

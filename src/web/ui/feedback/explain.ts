import { messageOf, VincentError } from "../../../base/errors.ts";
import { DaemonUnreachable } from "../../../client/client.ts";
import { withoutField } from "../../../display/controls.ts";
import { withControlsNamed } from "./controls-named.ts";

/** The daemon's hints for these name commands and flags, where a page has controls. */
const HINTS: Record<string, string> = {
  has_successors: "Land it, or archive those tasks first.",
  stale_decision: "Look at what it waits on now, and decide again.",
  stale_tree: "Look at the new diff, and try again.",
  suspect_files: "Include or exclude each, and try again.",
  unpushed_work: "Once the work is finished, push it, so that what is merged is what you reviewed.",
};

/** What went wrong and what to do about it, for any error. Beside `field`, that goes unsaid. */
export function explain(error: unknown, field?: string): { message: string; hint?: string } {
  const message = withoutField(messageOf(error), field).replace(
    /^[a-z]+ /,
    (word) => word[0]!.toUpperCase() + word.slice(1),
  );
  if (error instanceof DaemonUnreachable) return { message, hint: "Start it with: vincent web" };
  if (!(error instanceof VincentError)) return { message };
  const hint = HINTS[error.details?.reason ?? ""] ?? error.hint;
  return { message: withControlsNamed(message), hint: hint && withControlsNamed(hint) };
}

export function isRefusal(error: unknown, reason: string): error is VincentError {
  return error instanceof VincentError && error.details?.reason === reason;
}

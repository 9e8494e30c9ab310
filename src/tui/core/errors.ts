import { messageOf, VincentError } from "../../base/errors.ts";
import { withControls, withoutField } from "../../display/controls.ts";
import { joined } from "../../display/format.ts";
import { paint, type Text } from "../../display/text.ts";

/** By a refusal's reason, where the daemon's own hint is a command to type. */
const HINTS: Record<string, string> = {
  stale_decision: "Read what it waits on now, and decide again.",
  stale_tree: "Read its diff as it is now, and try again. What you wrote is kept.",
  dependency_unlanded: "Land that first, or change which tasks this one comes after.",
  has_successors: "Land it, or archive those first.",
};

function hintOf(error: unknown): string | undefined {
  const hint = error instanceof VincentError && (HINTS[error.details?.reason ?? ""] ?? error.hint);
  return hint ? withControls("tui", hint) : undefined;
}

export function errorText(error: unknown): Text {
  const hint = hintOf(error);
  return [paint.red("✗ ", withControls("tui", messageOf(error))), hint && paint.dim("\n", hint)];
}

/** The same, for under the field that it is about. */
export function faultOf(error: VincentError): string {
  return joined("\n", withoutField(error.message, error.details?.field), hintOf(error));
}

import type { WorkflowEntry } from "../contract/workflows.ts";
import type { Piece } from "../workflow/graph/text.ts";
import { paint, type Style, type Text } from "./text.ts";

const STYLES: Partial<Record<Piece["role"], Style>> = {
  rail: "dim",
  note: "dim",
  name: "bold",
  agent: "cyan",
  command: "green",
  manual: "yellow",
  condition: "yellow",
  break: "yellow",
};

/** A piece of a drawn graph, in the colour of its role. */
export function paintPiece({ text, role }: Piece): Text {
  return STYLES[role] ? paint[STYLES[role]](text) : text;
}

export const LAST_GOOD = "Its last good version still runs, until the daemon restarts.";

export function workflowStatus(entry: WorkflowEntry): Text {
  if (entry.error) return paint.red("invalid");
  if (entry.fault) return paint.red("cannot run");
  if (!entry.platform_supported) return paint.dim("unsupported");
  return entry.warnings?.length ? paint.yellow("warnings") : paint.green("ok");
}

export const DELETION_WORDS =
  "Its file is deleted permanently. Tasks that have started keep their own copy.";

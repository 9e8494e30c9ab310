import { invalid } from "../../../base/errors.ts";
import type { Client } from "../../../client/client.ts";
import type { Project } from "../../../contract/projects.ts";
import type { WorkflowEntry } from "../../../contract/workflows.ts";
import { withControls } from "../../../display/controls.ts";
import { joined } from "../../../display/format.ts";
import { paint, type Text } from "../../../display/text.ts";
import { LAST_GOOD, paintPiece, workflowStatus } from "../../../display/workflow.ts";
import { formatFindings } from "../../../workflow/finding.ts";
import { buildGraph } from "../../../workflow/graph/graph.ts";
import { drawText, type Line } from "../../../workflow/graph/text.ts";
import { readSnapshot } from "../../../workflow/snapshot.ts";
import type { Frame } from "../../core/frame.ts";
import type { Column } from "../../layout/columns.ts";
import { fit, wrap } from "../../layout/fit.ts";
import { heading, listing, pathLine, type Rows } from "../../layout/listing.ts";
import { findingLines } from "../findings.ts";

const COLUMNS: Column[] = [
  { title: "NAME", max: 32, min: 18 },
  { title: "SCOPE" },
  { title: "STATUS" },
  { title: "STEPS", side: "right" },
  { title: "DESCRIPTION", min: 24, optional: 1 },
];

export function drawWorkflows(
  rows: Rows<WorkflowEntry>,
  project: Project | undefined,
  frame: Frame,
): Text[] {
  const scope = project ? [paint.dim("for "), project.name] : paint.dim("built-in and global");
  return listing({
    head: heading("Workflows", [scope], frame.width),
    columns: COLUMNS,
    rows,
    cells: (entry) => [
      entry.name,
      paint.dim(entry.scope),
      workflowStatus(entry),
      !entry.error && entry.steps.length,
      paint.dim(entry.description.trim()),
    ],
    about: (entry) => [...about(entry), pathLine(entry.file, frame.width)],
    empty: `No workflows. Press ${frame.keys.add} to create one.`,
  }, frame);
}

function about(entry: WorkflowEntry): Text[] {
  const fields = entry.fields.map(({ name, required }) => required ? `${name} (required)` : name);
  return [
    ...faultLines(entry),
    !entry.platform_supported && paint.yellow(`It runs only on ${entry.platforms?.join(", ")}`),
    entry.description.trim(),
    fields.length > 0 && [paint.dim("Fields: "), fields.join(", ")],
  ];
}

function faultLines(entry: WorkflowEntry): Text[] {
  const { fault, last_good } = entry;
  const hint = withControls("tui", fault?.hint ?? "");
  return [
    ...last_good ? [paint.yellow(LAST_GOOD)] : [],
    ...fault ? [[paint.red("cannot run: "), joined(". ", fault.message, hint)]] : [],
    ...findingLines(entry),
  ];
}

/** The graph and every finding, whole, for the scrollback. */
export function wholeWorkflow(entry: WorkflowEntry, graph: Line[], width: number): Text[] {
  // A line that wrapped would cut through the rails.
  const drawn = graph.map((line) => fit(line.map(paintPiece), width));
  const findings = faultLines(entry).flatMap((text) => wrap(text, width));
  return ["", ...drawn.length > 0 ? drawn : [paint.bold(entry.name)], ...findings];
}

/** Import this when it is wanted: it brings the whole workflow language. */
export async function graphLines(
  client: Client,
  name: string,
  project_id?: number,
): Promise<Line[]> {
  const entry = await client.call("workflow_definition", { query: { name, project_id } });
  const { workflow, errors } = readSnapshot(JSON.stringify(entry.definition));
  if (workflow) return drawText(buildGraph(workflow));
  throw invalid(`cannot draw "${name}": ${entry.error ?? formatFindings(errors)}`);
}

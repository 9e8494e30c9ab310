import { plural } from "../../base/text.ts";
import { formatFinding } from "../../workflow/finding.ts";
import type { Finding } from "../../workflow/model.ts";
import type { PreviewLane, PreviewStep } from "../../workflow/render/preview.ts";
import type { RenderedField } from "../../workflow/render/templates.ts";
import type { Resolved } from "../../workflow/selection.ts";
import { joined } from "../../display/format.ts";
import { stderr, stdout } from "../../display/terminal.ts";
import { indented, paint, type Text } from "../../display/text.ts";

export interface Remark extends Finding {
  step?: string;
  field?: string;
}

export interface Rendering {
  file: string;
  name?: string;
  ok: boolean;
  steps: PreviewStep[];
  errors: Remark[];
  warnings: Remark[];
}

export function printRendering({ file, name, ok, steps, errors, warnings }: Rendering): void {
  stdout.lines(steps.flatMap((step) => [...stepLines(step), ""]));
  for (const error of errors) stderr.line("  ", paint.red("error: "), formatFinding(error));
  for (const each of warnings) stderr.line("  ", paint.yellow("warning: "), formatFinding(each));
  if (!ok) {
    return stdout.line(`${file}: `, paint.red("invalid"), ` (${plural(errors.length, "error")})`);
  }
  const count = steps.filter(({ unresolved }) => !unresolved).length;
  const facts = `${name}, ${plural(count, "step")} rendered, ${plural(warnings.length, "warning")}`;
  stdout.line(`${file}: `, paint.green("ok"), ` — ${facts}`);
}

function stepLines(step: PreviewStep): Text[] {
  const { path, id, type, selection, unresolved, derived_lane, schedule, max_lanes, lanes } = step;
  return [
    [paint.dim(path), " ", paint.bold(id), ` (${type})`],
    derived_lane && row("in each lane", derived_lane.join(" / ")),
    unresolved && row("unresolved", `workflow "${unresolved}"; --project or --task looks it up`),
    selection && selectionLine(selection),
    ...step.fields.flatMap(fieldLines),
    schedule && row("schedule", schedule),
    max_lanes && row("max_lanes", max_lanes),
    ...lanes ? [paint.dim("  lanes:"), ...laneLines(lanes)] : [],
  ].filter(Boolean);
}

function selectionLine(selection: Resolved): Text {
  return Object.entries(selection).map(([key, { value, source }]) =>
    row(key, [value || "-", paint.dim(` (${source})`)])
  );
}

function fieldLines({ field, output, error }: RenderedField): Text[] {
  if (error) return [row(field, paint.red("failed: ", error))];
  if (output === undefined) return [row(field, paint.yellow("not rendered"))];
  const text = output.trimEnd();
  if (!text.includes("\n")) return [row(field, text || paint.dim("(empty)"))];
  return [paint.dim(`  ${field}:`), ...indented(text, "    ")];
}

function laneLines(lanes: readonly PreviewLane[]): Text[] {
  const waves = Map.groupBy(
    lanes.toSorted((a, b) => (a.wave ?? 0) - (b.wave ?? 0)),
    ({ wave }) => wave,
  );
  return [...waves].map(([wave, members]) => [
    "  ",
    row(wave ? `wave ${wave}` : "one per item", members.map(laneName).join(", ")),
  ]);
}

function laneName({ id, needs, guarded, derived }: PreviewLane): string {
  const notes = joined(
    "; ",
    !derived && needs && `needs ${needs.join(", ")}`,
    guarded && "guarded",
  );
  return notes ? `${id} (${notes})` : id;
}

function row(label: string, value: Text): Text {
  return [paint.dim(`  ${label}: `), value];
}

// The doctor's report, laid out for a terminal.
import type { Report } from "../contract/maintenance/doctor.ts";
import { reportSections } from "./doctor.ts";
import { labelled } from "./table.ts";
import { indented, paint, type Text } from "./text.ts";

const LABEL_WIDTH = 12;

export function reportText(report: Report): Text[] {
  const sections = reportSections(report).flatMap(({ title, rows }) => {
    const width = Math.max(LABEL_WIDTH, ...rows.map(([label]) => label.length + 1));
    const tail = title === "Log" ? report.log.tail.map((line) => ["    ", paint.dim(line)]) : [];
    return [paint.bold(title.toUpperCase()), ...labelled(rows, width, "  "), ...tail, ""];
  });
  const problems = report.problems.flatMap(({ group, message }) => {
    const [first, ...rest] = message.split("\n");
    const margin = " ".repeat(LABEL_WIDTH + 3);
    return [
      ["  ", paint.red(group.padEnd(LABEL_WIDTH)), " ", first],
      ...rest.flatMap((line) => indented(line, margin)),
    ];
  });
  const verdict = problems.length > 0 ? problems : [["  ", paint.green("none")]];
  return [...sections, paint.bold("PROBLEMS"), ...verdict];
}

import type { Figures, Stats } from "../../../contract/stats.ts";
import { joined, roughly } from "../../../display/format.ts";
import { reasonWords } from "../../../display/states.ts";
import {
  firstTryWords,
  groupName,
  partWords,
  rangeWords,
  shareWords,
  SPENDERS,
} from "../../../display/stats.ts";
import { paint, type Text } from "../../../display/text.ts";
import type { Frame } from "../../core/frame.ts";
import type { Column } from "../../layout/columns.ts";
import { flow } from "../../layout/fit.ts";
import { heading, listing, type Rows } from "../../layout/listing.ts";

export type Group = Stats["groups"][number];

const FIGURES: Column[] = [
  { title: "COST" },
  { title: "TASKS", side: "right", optional: 1 },
  { title: "CHATS", side: "right", optional: 1 },
  { title: "SUBAGENTS", side: "right", optional: 2 },
  { title: "FIRST TRY", optional: 3 },
  { title: "MEAN TIME", side: "right", optional: 4 },
];

const BARS = "▁▂▃▄▅▆▇█";

export function drawStats(stats: Stats, rows: Rows<Group>, project: Text, frame: Frame): Text[] {
  const { by, total: { spend }, failures } = stats;
  const failed = failures.map(({ reason, count }) => `${reasonWords(reason)} ${count}`).join(", ");
  const shares = SPENDERS.map((spender): Text =>
    spend[spender].runs > 0 && [paint.dim(spender, " "), partWords(spend[spender])]
  );
  return listing({
    head: [
      ...heading("Statistics", [paint.cyan(rangeWords(stats)), project], frame.width),
      ...spend.runs > 0
        ? flow([paint.bold(`Spent ${shareWords(spend)}`), ...shares], frame.width)
        : [],
    ],
    columns: [{ title: by.toUpperCase(), min: 12 }, ...FIGURES],
    rows,
    cells: ({ name, total }) => [groupName(name, by), ...cells(total)],
    about: (group) => [
      [paint.dim(`${groupName(group.name, by)} by ${stats.unit}: `), bars(group, stats.periods)],
      failed && [paint.dim("All failures: "), failed],
    ],
    empty: joined(" ", "No agent has run in this period.", failed && `Failures: ${failed}`),
  }, frame);
}

function cells(figures: Figures): Text[] {
  const { spend, mean_duration_ms: time } = figures;
  return [
    shareWords(spend),
    ...SPENDERS.map((spender) => partWords(spend[spender])),
    firstTryWords(figures),
    time !== null && roughly(time),
  ];
}

/** A character for each period, as tall as what was spent in it. */
function bars({ series }: Group, periods: string[]): string {
  const costs = new Map(series.map(({ period, spend }) => [period, spend.cost_usd]));
  const most = Math.max(...costs.values().map((cost) => cost ?? 0));
  return periods.map((period) => {
    const cost = costs.get(period);
    if (cost === null) return "?";
    return cost ? BARS[Math.ceil(cost / most * BARS.length) - 1] : "·";
  }).join("");
}

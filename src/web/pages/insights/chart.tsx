import type { Spend, Stats } from "../../../contract/stats.ts";
import { joined } from "../../../display/format.ts";
import { SPENDERS } from "../../../display/stats.ts";
import { type Measure, periodName, wordsOf } from "./measures.ts";

type Point = Stats["series"][number];

interface ChartProps {
  measure: Measure;
  series: Point[];
  calendar: Pick<Stats, "periods" | "unit">;
  /** The value at the upper rule. */
  top: number;
  /** Between the two rules, in pixels. */
  height: number;
}

/** Room above the plot for a question mark, and below it for the dates. */
const MARGIN = 16;

/** Widths are percentages, so that it fills any column and its text is never stretched. */
export function Chart(props: ChartProps) {
  const { measure, series, calendar: { periods, unit }, top, height } = props;
  const base = MARGIN + height;
  const hasScale = series.some((point) => measure.of(point) !== null);
  return (
    <svg class="chart" height={base + MARGIN} role="img" aria-label={summary(props)}>
      <text x={-6} y={MARGIN + 4} text-anchor="end">{hasScale && measure.format(top)}</text>
      <line class="chart-rule" x2="100%" y1={MARGIN} y2={MARGIN} />
      <line class="chart-base" x2="100%" y1={base} y2={base} />
      {series.map((point) => <Column key={point.period} {...props} point={point} />)}
      <text y={base + MARGIN - 3}>{periodName(periods[0]!, unit)}</text>
      <text x="100%" y={base + MARGIN - 3} text-anchor="end">
        {periodName(periods.at(-1)!, unit)}
      </text>
    </svg>
  );
}

function Column({ measure, point, calendar, top, height }: ChartProps & { point: Point }) {
  const slot = 100 / calendar.periods.length;
  const across = (share: number) => `${(calendar.periods.indexOf(point.period) + share) * slot}%`;
  const value = measure.of(point);
  const base = MARGIN + height;
  const rise = value && top ? Math.max(1, value / top * height) : 0;
  const [x, y] = [across(0.5), base - rise];
  const when = periodName(point.period, calendar.unit);
  return (
    <g>
      <title>{`${when}: ${wordsOf(measure, point)} (${measure.note(point)})`}</title>
      <rect class="chart-slot" x={across(0)} y={MARGIN} width={`${slot}%`} height={height} />
      {value !== null && measure.mark === "bar" && (
        <svg class="chart-bar" x={across(0.15)} y={y} width={`${slot * 0.7}%`} height={rise}>
          <Shares spend={point.spend} />
        </svg>
      )}
      {value !== null && measure.mark === "dot" && (
        <>
          <line class="chart-stem" x1={x} x2={x} y1={base} y2={y} />
          <circle class="chart-mark" cx={x} cy={y} r={slot < 2 ? 1.75 : 2.75} />
        </>
      )}
      {measure.isShort?.(point) && <text class="chart-unknown" x={x} y={y - 3}>?</text>}
    </g>
  );
}

/** Fills a bar, with the tasks' share at its foot. */
function Shares({ spend }: { spend: Spend }) {
  let top = 100;
  return (
    <>
      {SPENDERS.filter((spender) => spend[spender].cost_usd).map((spender) => {
        const share = 100 * spend[spender].cost_usd! / spend.cost_usd!;
        top -= share;
        return (
          <rect key={spender} class={spender} y={`${top}%`} width="100%" height={`${share}%`} />
        );
      })}
    </>
  );
}

/** What a glance at the chart tells, for someone who hears it. */
function summary({ measure, series, calendar: { unit } }: ChartProps): string {
  const known = series.filter((point) => measure.of(point) !== null);
  const ranked = known.toSorted((a, b) => measure.of(a)! - measure.of(b)!);
  const said = (label: string, point?: Point) =>
    point && `${label} ${wordsOf(measure, point)}, ${periodName(point.period, unit)}`;
  return joined(
    ". ",
    `${measure.name} by ${unit}`,
    known.length === 0 && measure.otherwise,
    known.length > 1 && said("Lowest", ranked[0]),
    known.length > 1 && said("Highest", ranked.at(-1)),
    said("Latest", known.at(-1)),
  );
}

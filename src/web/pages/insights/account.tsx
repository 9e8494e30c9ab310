import type { ComponentChildren } from "preact";
import type { Stats } from "../../../contract/stats.ts";
import { Chart } from "./chart.tsx";
import { MEASURES, periodName, topOf, wordsOf } from "./measures.ts";

type Account = Pick<Stats, "total" | "series">;

interface AccountProps {
  account: Account;
  /** Those whose charts share a scale with it, itself included. */
  peers: Account[];
  calendar: Pick<Stats, "periods" | "unit">;
  view: "charts" | "tables";
  height: number;
}

/** The figures of some runs: in all, and over time. */
export function AccountFigures({ account, peers, view, ...chart }: AccountProps) {
  return (
    <div class="stack tight">
      <dl class="measures">
        {MEASURES.map((measure) => (
          <Figure
            key={measure.name}
            name={measure.name}
            value={wordsOf(measure, account.total)}
            note={measure.note(account.total)}
          >
            {view === "charts" && (
              <Chart
                {...chart}
                measure={measure}
                series={account.series}
                top={topOf(measure, peers)}
              />
            )}
          </Figure>
        ))}
      </dl>
      {view === "tables" && <SeriesTable series={account.series} unit={chart.calendar.unit} />}
    </div>
  );
}

interface FigureProps {
  name: ComponentChildren;
  value: string;
  note: string;
  children?: ComponentChildren;
}

export function Figure({ name, value, note, children }: FigureProps) {
  return (
    <div class="figure">
      <dt>{name}</dt>
      <dd>
        <strong>{value}</strong> <span class="muted small">{note}</span>
      </dd>
      {children && <dd>{children}</dd>}
    </div>
  );
}

const HEADINGS = { day: "Day", week: "Week of", month: "Month" };

function SeriesTable({ series, unit }: Pick<Stats, "series" | "unit">) {
  return (
    <table class="table series">
      <thead>
        <tr>
          <th scope="col">{HEADINGS[unit]}</th>
          {MEASURES.map(({ name }) => <th key={name} scope="col" class="numeric">{name}</th>)}
        </tr>
      </thead>
      <tbody>
        {series.map((point) => (
          <tr key={point.period}>
            <th scope="row">{periodName(point.period, unit)}</th>
            {MEASURES.map((measure) => (
              <td key={measure.name} class="numeric">
                {wordsOf(measure, point)}
                {measure.isShort?.(point) && point.spend.cost_usd !== null &&
                  ` + ${point.spend.cost_unknown} unknown`}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

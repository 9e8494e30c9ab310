import type { Share, Stats } from "../../../contract/stats.ts";
import { reasonWords } from "../../../display/states.ts";
import {
  cents,
  GROUPINGS,
  groupName,
  localZone,
  percent,
  rangeWords,
} from "../../../display/stats.ts";
import { usePolling, useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { href } from "../../shell/router.ts";
import { Segmented } from "../../ui/controls/button.tsx";
import { useChoice } from "../../ui/controls/draft.ts";
import { Empty, Loaded } from "../../ui/feedback/states.tsx";
import { Page, Panel } from "../../ui/layout/page.tsx";
import { ProjectFilter, useProjectFilter } from "../../ui/task/project-filter.tsx";
import { AccountFigures, Figure } from "./account.tsx";
import { spendNote } from "./measures.ts";
import { RangeFields, useRange } from "./range.tsx";

const VIEWS = { charts: "Charts", tables: "Tables" };
const REFRESH_MS = 30_000;

export function InsightsPage() {
  const project_id = useProjectFilter();
  const { since, until } = useRange();
  const by = useChoice("by", GROUPINGS, "agent");
  const view = useChoice("view", VIEWS, "charts");
  const query = useQuery((signal) => {
    const asked = { since, until, by: by.value, project_id, tz: localZone() };
    return api.call("stats", { query: asked, signal });
  }, [since, until, by.value, project_id]);
  usePolling(query, REFRESH_MS);

  return (
    <Page title="Insights" actions={<ProjectFilter />}>
      <div class="row insights-controls">
        <RangeFields />
        <Segmented label="Group by" {...by} />
        <Segmented label="Show as" {...view} />
      </div>
      <Loaded query={query}>
        {(stats) => (
          <>
            {stats.groups.length > 0 ? <Accounts stats={stats} view={view.value} /> : <NoRuns />}
            {stats.picks.length > 0 && <Picks {...stats} />}
            <Failures failures={stats.failures} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Accounts({ stats, view }: { stats: Stats; view: keyof typeof VIEWS }) {
  const shared = { calendar: stats, view };
  const legend = view === "charts" && stats.total.spend.cost_unknown > 0 && (
    <span class="hint">
      <strong>?</strong> marks a {stats.unit} with cost that no agent reported
    </span>
  );
  return (
    <>
      <Headline {...stats} />
      <Panel title="Over time" actions={legend}>
        <AccountFigures {...shared} account={stats} peers={[stats]} height={104} />
      </Panel>
      <Panel flush title={`By ${stats.by}`}>
        {stats.groups.map((group) => (
          <section key={group.name} class="insights-group">
            <h3 class="prose">{groupName(group.name, stats.by)}</h3>
            <AccountFigures {...shared} account={group} peers={stats.groups} height={40} />
          </section>
        ))}
      </Panel>
    </>
  );
}

function Headline({ total: { spend }, ...range }: Stats) {
  return (
    <Panel title={`Spent ${rangeWords(range)}`}>
      <dl class="headline">
        <Spent name="Everything" share={spend} noun="run" />
        <Spent name="Tasks" share={spend.tasks} noun="attempt" />
        <Spent name="Chats" share={spend.chats} noun="turn" />
        <Spent name="Subagents" share={spend.subagents} noun="turn" />
      </dl>
    </Panel>
  );
}

/** Its mark is the key to the bars' colours. */
function Spent({ name, share, noun }: { name: string; share: Share; noun: string }) {
  const label = <span class={`spender ${name.toLowerCase()}`}>{name}</span>;
  if (share.runs === 0) return <Figure name={label} value="None" note="" />;
  const value = share.cost_usd === null ? "Unknown" : cents(share.cost_usd);
  return <Figure name={label} value={value} note={spendNote(share, noun)} />;
}

function NoRuns() {
  return (
    <Empty title="No agent has run in this period">
      <p>Choose a longer period or another project, or start a task.</p>
      <a class="button" href={href("/new")}>Start a task</a>
    </Empty>
  );
}

function Picks({ picks, by }: Pick<Stats, "picks" | "by">) {
  return (
    <Panel title="Whose tries were picked">
      <ol class="ranking small">
        {picks.map(({ name, tries, wins }) => (
          <li key={name}>
            <span class="prose">{groupName(name, by)}</span>{" "}
            <span class="numeric">{wins} of {tries} ({percent(wins / tries)})</span>
            <Bar share={wins / tries} />
          </li>
        ))}
      </ol>
    </Panel>
  );
}

function Bar({ share }: { share: number }) {
  return (
    <svg aria-hidden="true" height="10">
      <rect width={`${100 * share}%`} height="10" rx="2" />
    </svg>
  );
}

function Failures({ failures }: Pick<Stats, "failures">) {
  return (
    <Panel title="Why attempts failed">
      {failures.length === 0
        ? <p class="muted">None failed in this period.</p>
        : (
          <ol class="ranking small">
            {failures.map(({ reason, count }) => (
              <li key={reason}>
                <span>{reasonWords(reason)}</span> <span class="numeric">{count}</span>
                <Bar share={count / failures[0]!.count} />
              </li>
            ))}
          </ol>
        )}
    </Panel>
  );
}

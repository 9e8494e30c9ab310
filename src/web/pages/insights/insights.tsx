import type { Stats, TurnSpend } from "../../../contract/stats.ts";
import { reasonWords } from "../../../display/states.ts";
import { usePolling, useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { href } from "../../shell/router.ts";
import { Segmented } from "../../ui/controls/button.tsx";
import { useChoice } from "../../ui/controls/draft.ts";
import { Empty, Loaded } from "../../ui/feedback/states.tsx";
import { Page, Panel } from "../../ui/layout/page.tsx";
import { ProjectFilter, useProjectFilter } from "../../ui/task/project-filter.tsx";
import { AccountFigures, Figure } from "./account.tsx";
import { spendNote, spendOf } from "./measures.ts";

const RANGES = { "7d": "7 days", "30d": "30 days", "90d": "90 days", "365d": "Year", all: "All" };
const GROUPINGS = { agent: "Agent", model: "Model", workflow: "Workflow" };
const VIEWS = { charts: "Charts", tables: "Tables" };
const REFRESH_MS = 30_000;

export function InsightsPage() {
  const project_id = useProjectFilter();
  const range = useChoice("since", RANGES, "30d");
  const by = useChoice("by", GROUPINGS, "agent");
  const view = useChoice("view", VIEWS, "charts");
  const query = useQuery((signal) => {
    const tz = Intl.DateTimeFormat().resolvedOptions().timeZone;
    const asked = { since: startOf(range.value), by: by.value, project_id, tz };
    return api.call("stats", { query: asked, signal });
  }, [range.value, by.value, project_id]);
  usePolling(query, REFRESH_MS);

  return (
    <Page title="Insights" actions={<ProjectFilter />}>
      <div class="row insights-controls">
        <Segmented label="Period" {...range} />
        <Segmented label="Group by" {...by} />
        <Segmented label="Show as" {...view} />
      </div>
      <Loaded query={query}>
        {(stats) => (
          <>
            {stats.groups.length > 0
              ? <Attempts stats={stats} view={view.value} />
              : <NoAttempts />}
            {stats.picks.length > 0 && <Picks {...stats} />}
            <div class="insights-rest">
              <Failures failures={stats.failures} />
              <Panel title="Besides tasks">
                <dl class="stack">
                  <Turns name="Chats" spend={stats.chats} />
                  <Turns name="Subagents" spend={stats.subagents} />
                </dl>
              </Panel>
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}

/** A range is whole local days, of which today is the last. */
function startOf(range: keyof typeof RANGES): string {
  if (range === "all") return new Date(0).toISOString();
  const now = new Date();
  const day = now.getDate() - parseInt(range) + 1;
  return new Date(now.getFullYear(), now.getMonth(), day).toISOString();
}

function Attempts({ stats, view }: { stats: Stats; view: keyof typeof VIEWS }) {
  const shared = { calendar: stats, view };
  const legend = view === "charts" && stats.total.cost_unknown > 0 && (
    <span class="hint">
      <strong>?</strong> marks a {stats.unit} with cost that no agent reported
    </span>
  );
  return (
    <>
      <Panel title="All tasks" actions={legend}>
        <AccountFigures {...shared} account={stats} peers={[stats]} height={104} />
      </Panel>
      <Panel flush title={`By ${stats.by}`}>
        {stats.groups.map((group) => (
          <section key={group.name} class="insights-group">
            <h3 class="prose">{group.name || "Agent's default"}</h3>
            <AccountFigures {...shared} account={group} peers={stats.groups} height={40} />
          </section>
        ))}
      </Panel>
    </>
  );
}

function NoAttempts() {
  return (
    <Empty title="No task has run an agent in this period">
      <p>Choose a longer period or another project, or start a task.</p>
      <a class="button" href={href("/new")}>Start a task</a>
    </Empty>
  );
}

function Turns({ name, spend }: { name: string; spend: TurnSpend }) {
  if (spend.turns === 0) return <Figure name={name} value="None" note="" />;
  const note = spendNote(spend.turns, "turn", spend.cost_unknown);
  return <Figure name={name} value={spendOf(spend)} note={note} />;
}

function Picks({ picks }: Pick<Stats, "picks">) {
  return (
    <Panel title="Whose tries were picked">
      <ol class="ranking small">
        {picks.map(({ name, tries, wins }) => (
          <li key={name}>
            <span class="prose">{name || "Agent's default"}</span>{" "}
            <span class="numeric">{wins} of {tries} ({Math.round(100 * wins / tries)}%)</span>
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

import { useState } from "preact/hooks";
import type { SettingRow } from "../../../contract/settings.ts";
import { isChanged, isSettingFound, oneLineValue } from "../../../display/settings.ts";
import { eventsOf, usePolling, useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { useSearchParam } from "../../shell/router.ts";
import { Button, Segmented } from "../../ui/controls/button.tsx";
import { useChoice } from "../../ui/controls/draft.ts";
import { TextField } from "../../ui/controls/fields.tsx";
import { useShortcut } from "../../ui/controls/shortcuts.tsx";
import { Badge } from "../../ui/feedback/badge.tsx";
import { Empty, Loaded, Notice } from "../../ui/feedback/states.tsx";
import { Panel } from "../../ui/layout/page.tsx";
import { AddAgent } from "./add-agent.tsx";
import { ChangeSetting } from "./change-setting.tsx";
import { Frame } from "./frame.tsx";

/** A save that breaks the file changes no setting, and so announces nothing. */
const REFRESH_MS = 10_000;

export function SettingsPage() {
  const query = useQuery((signal) => api.call("setting_list", { signal }), [], eventsOf("config."));
  usePolling(query, REFRESH_MS);
  const [search, setSearch] = useSearchParam("q");
  const show = useChoice("show", { all: "All", changed: "Changed" }, "all");
  const [asked, setAsked] = useState<SettingRow>();
  const [adding, setAdding] = useState(false);
  useShortcut("/", "Search", () => document.querySelector<HTMLElement>("[type=search]")?.focus());
  const isShown = (row: SettingRow) =>
    isSettingFound(row, search) && (show.value === "all" || isChanged(row));
  const file = query.data?.file;
  return (
    <Frame
      title="Settings"
      actions={<Button onClick={() => setAdding(true)}>Add an agent</Button>}
      lead={
        <span>
          A change applies at once, and is saved in <code>{file}</code>
        </span>
      }
    >
      <div class="row" role="search">
        <div class="grow">
          <TextField
            bare
            type="search"
            label="Search settings"
            placeholder="Search settings"
            value={search}
            onChange={setSearch}
          />
        </div>
        <Segmented label="Show" {...show} />
      </div>
      <Loaded query={query}>
        {({ fault, warnings, settings }) => (
          <>
            {fault && (
              <Notice tone="bad" title="The file does not load, so its last good settings stay">
                <p class="prose">{fault}</p>
              </Notice>
            )}
            {warnings.map((warning) => <Notice key={warning} tone="attention" title={warning} />)}
            <Groups rows={settings.filter(isShown)} change={setAsked} />
          </>
        )}
      </Loaded>
      {asked && <ChangeSetting row={asked} onClose={() => (setAsked(undefined), query.reload())} />}
      {adding && <AddAgent onClose={() => setAdding(false)} />}
    </Frame>
  );
}

function Groups({ rows, change }: { rows: SettingRow[]; change(row: SettingRow): void }) {
  if (rows.length === 0) return <Empty title="No setting matches" />;
  return (
    <>
      {[...Map.groupBy(rows, ({ group }) => group)].map(([group, members]) => (
        <Panel key={group} flush title={group}>
          <ul>
            {members.map((row) => (
              <li key={row.key}>
                <Row
                  row={row}
                  onClick={() => change(row)}
                />
              </li>
            ))}
          </ul>
        </Panel>
      ))}
    </>
  );
}

function Row({ row, onClick }: { row: SettingRow; onClick(): void }) {
  return (
    <button type="button" class="entry setting" onClick={onClick}>
      <span class="entry-words">
        <code>{row.key}</code>
        <span class="muted small">{row.meaning}</span>
      </span>
      <span class="setting-value">
        <code class={isChanged(row) ? "changed" : row.text ? "" : "muted"}>
          {oneLineValue(row.text)}
        </code>
        {isChanged(row) && row.default !== undefined && (
          <span class="hint">default: {oneLineValue(row.default)}</span>
        )}
        {row.needs_restart && <Badge tone="attention">After a restart</Badge>}
      </span>
    </button>
  );
}

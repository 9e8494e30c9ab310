import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import type { SearchHit, SearchResults } from "../../../contract/search.ts";
import type { TaskRow } from "../../../contract/tasks/tasks.ts";
import { joined } from "../../../display/format.ts";
import { hitName, isInHeading, placeWords } from "../../../display/search.ts";
import { useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { href } from "../../shell/router.ts";
import { StateBadge } from "../../ui/feedback/badge.tsx";
import { Loaded } from "../../ui/feedback/states.tsx";
import { Panel } from "../../ui/layout/page.tsx";
import type { Filter } from "./groups.ts";

const LIMIT = 50;

interface FoundProps {
  filter: Filter;
  /** The board's own rows, which are not repeated. */
  listed: TaskRow[];
  /** What to show if nothing else is found. */
  otherwise: ComponentChildren;
}

/** What full-text search finds beyond the board: in other texts, archived tasks and chats. */
export function Found({ filter: { search, project }, listed, otherwise }: FoundProps) {
  const query = useQuery(
    (signal) =>
      api.call("search", {
        query: { q: search, project_id: Number(project) || undefined, limit: LIMIT },
        signal,
      }),
    [search, project],
    ({ type }) => /^chat\.|\.(created|deleted|state_changed)$/.test(type),
  );
  // The last results stay while the next key's are on their way.
  const last = useRef<SearchResults | undefined>(undefined);
  last.current = query.error ? undefined : query.data ?? last.current;
  const isListed = (hit: SearchHit) =>
    hit.kind === "task" && listed.some(({ id }) => id === hit.id);
  return (
    <Loaded query={{ ...query, data: last.current }}>
      {({ hits, more }) => {
        const others = hits.filter((hit) => !isListed(hit));
        if (others.length === 0) return otherwise;
        return (
          <Panel flush title="Found in all tasks and chats">
            <ul>{others.map((hit) => <Hit key={hitName(hit)} hit={hit} />)}</ul>
            {more && <p class="panel-body hint">There are more. Add a word to narrow them down.</p>}
          </Panel>
        );
      }}
    </Loaded>
  );
}

function Hit({ hit }: { hit: SearchHit }) {
  const snippet = hit.snippet.map(({ text, match }, at) =>
    match ? <mark key={at}>{text}</mark> : text
  );
  const page = `/${hit.kind}s/${hit.id}${
    hit.place === "comment" && hit.state !== "archived" ? "/review" : ""
  }`;
  return (
    <li>
      <a class="entry search-hit" href={href(page)}>
        <span class="entry-words">
          <strong class="truncate">{isInHeading(hit) ? snippet : hit.title}</strong>
          {!isInHeading(hit) && <span class="prose small">{snippet}</span>}
          <span class="truncate muted small">
            {joined(" · ", hitName(hit), hit.project_name, placeWords(hit))}
          </span>
        </span>
        <StateBadge state={hit.state} />
      </a>
    </li>
  );
}

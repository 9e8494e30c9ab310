import { useRef } from "preact/hooks";
import { chatForecasts, type Forecast, forecasts } from "../../../display/task/land-preview.ts";
import { useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { withControlsNamed } from "../feedback/controls-named.ts";
import { Loaded, Notice } from "../feedback/states.tsx";

/** What the person has chosen for a landing so far. */
export interface LandTerms {
  check?: boolean;
  onto?: string;
}

/** Which check a task's landing will run, and what it leaves unanswered. */
export function LandForecast({ id, check, onto }: LandTerms & { id: number }) {
  const query = useQuery(
    (signal) => api.call("task_land_preview", { id, query: { onto }, signal }),
    [id, onto],
    ({ type, task_id }) => task_id === id && type === "task.comments_changed",
  );
  // Or the form would jump at each letter of a branch's name.
  const last = useRef(query.data);
  if (query.data || query.error) last.current = query.data;
  return (
    <Loaded query={{ ...query, data: last.current }}>
      {(preview) => <Forecasts all={forecasts(preview, check)} />}
    </Loaded>
  );
}

export function ChatLandForecast({ id, check }: { id: number; check: boolean }) {
  const query = useQuery((signal) => api.call("chat_land_preview", { id, signal }), [id]);
  return <Loaded query={query}>{(all) => <Forecasts all={chatForecasts(all, check)} />}</Loaded>;
}

function Forecasts({ all }: { all: Forecast[] }) {
  return (
    <>
      {all.map(({ says, command, warns }) =>
        warns
          ? <Notice key={says} tone="attention" title={withControlsNamed(says)} />
          : (
            <div key={says} class="stack tight">
              <p class="prose">{says}</p>
              <pre class="code-block">{command}</pre>
            </div>
          )
      )}
    </>
  );
}

import { useState } from "preact/hooks";
import type { StepRun, TaskDetail } from "../../../contract/tasks/tasks.ts";
import { joined, roughly } from "../../../display/format.ts";
import { STATE_WORDS } from "../../../display/states.ts";
import { editWords } from "../../../display/task/run-lines.ts";
import { whyItFailed } from "../../../display/task/transcript-text.ts";
import { href } from "../../shell/router.ts";
import { Button } from "../../ui/controls/button.tsx";
import { StateIcon } from "../../ui/feedback/badge.tsx";
import { Panel } from "../../ui/layout/page.tsx";
import { useNow } from "../../ui/layout/time.tsx";
import { Cost } from "../../ui/task/standing.tsx";
import { stateOf } from "./marks.ts";

const PAGE = 30;

interface TimelineProps {
  task: TaskDetail;
  runs: StepRun[];
  selected: StepRun;
}

/** Every attempt in the order it began, each with a bar for how long it took. */
export function Timeline({ task, runs, selected }: TimelineProps) {
  const [limit, setLimit] = useState(PAGE);
  const now = useNow(runs.some(({ state }) => state === "running") && 1_000);
  const took = ({ started_at, finished_at }: StepRun) =>
    Math.max(0, (finished_at ? Date.parse(finished_at) : now) - Date.parse(started_at));
  const shown = runs.slice(-limit);
  // A gate can stay open for days, beside which all work would look instant.
  const work = shown.filter(({ step_type }) => step_type !== "manual");
  const longest = Math.max(1, ...work.map(took));
  return (
    <Panel flush title="Timeline">
      {runs.length > limit && (
        <Button kind="quiet" onClick={() => setLimit(limit * 4)}>
          Show earlier attempts ({runs.length - limit})
        </Button>
      )}
      <ol class="timeline">
        {shown.map((run) => (
          <li key={run.id} class={`tone-${STATE_WORDS[stateOf(task, run)].tone}`}>
            <a
              href={href(`/tasks/${task.id}`, { run: run.id })}
              aria-current={run === selected ? "true" : undefined}
            >
              <StateIcon state={stateOf(task, run)} />
              <span class="truncate">
                <strong>{nameOf(run)}</strong> <span class="muted">{passOf(run, runs)}</span>
              </span>
              <span class="muted numeric">
                {run.cost_usd !== null && <Cost of={run} />}
              </span>
              <span class="muted numeric">{seconds(took(run))}</span>
              {run.failure_reason && <span class="timeline-note toned">{whyItFailed(run)}</span>}
              {work.includes(run) && took(run) > 0 && (
                <span class="timeline-bar" style={{ width: `${100 * took(run) / longest}%` }} />
              )}
            </a>
          </li>
        ))}
      </ol>
    </Panel>
  );
}

export function nameOf({ kind, step_id }: StepRun): string {
  return kind === "step" ? step_id : kind;
}

export function passOf(run: StepRun, among?: readonly StepRun[]): string {
  const { iteration, loop_item, attempt, rewound } = run;
  return joined(
    " · ",
    iteration > 0 && `pass ${iteration}`,
    loop_item,
    attempt > 1 && `attempt ${attempt}`,
    editWords(run, among),
    rewound && "rewound",
  );
}

/** Times are recorded in whole seconds. */
function seconds(ms: number): string {
  return ms < 1_000 ? "<1s" : roughly(Math.floor(ms / 1_000) * 1_000);
}

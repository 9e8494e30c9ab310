import { useState } from "preact/hooks";
import type { StepRun, TaskDetail } from "../../../contract/tasks/tasks.ts";
import { joined } from "../../../display/format.ts";
import { runFacts, runInputs } from "../../../display/task/run-facts.ts";
import { render } from "../../../display/text.ts";
import { href } from "../../shell/router.ts";
import { Segmented } from "../../ui/controls/button.tsx";
import { StateBadge } from "../../ui/feedback/badge.tsx";
import { Facts, Panel } from "../../ui/layout/page.tsx";
import { Output } from "../../ui/output/output.tsx";
import { styled } from "../../ui/output/styled.tsx";
import { LaneList, useLanes } from "./lanes.tsx";
import { stateOf } from "./marks.ts";
import { nameOf, passOf } from "./timeline.tsx";

const VIEWS = { output: "Output", details: "Details" };

interface RunProps {
  task: TaskDetail;
  run: StepRun;
}

/** One attempt. `pinned` means that a person chose it, so newer ones do not take its place. */
export function RunPanel({ task, run, pinned }: RunProps & { pinned: boolean }) {
  const [view, setView] = useState<keyof typeof VIEWS>("output");
  const lanes = useLanes(task.id);
  // A fan-out prints nothing until it merges.
  const awaitsLanes = run.step_type === "fan_out" && run.state === "running";
  const about = joined(" · ", joined(" ", run.agent, run.model), passOf(run), run.status_message);
  const title = (
    <>
      {nameOf(run)} <StateBadge state={stateOf(task, run)} />
      <span class="muted small run-about">{about}</span>
    </>
  );
  const actions = (
    <>
      {pinned && <a class="button quiet" href={href(`/tasks/${task.id}`)}>Follow the latest</a>}
      {run.transcript_path && (
        <Segmented label="Show" options={VIEWS} value={view} onChange={setView} />
      )}
    </>
  );
  return (
    <Panel flush title={title} actions={actions}>
      {view === "details" || !run.transcript_path
        ? <Details task={task} run={run} />
        : awaitsLanes
        ? (
          <div class="panel-body">
            <LaneList lanes={lanes} />
          </div>
        )
        : (
          <Output
            key={run.id}
            name={`task-${task.id}-run-${run.id}`}
            live={run.state === "running"}
            transcript={{ id: task.id, run_id: run.id }}
          />
        )}
    </Panel>
  );
}

function Details({ task, run }: RunProps) {
  const rows = runFacts(task, run).flatMap(([, rows]) => rows);
  return (
    <div class="panel-body stack run-details">
      {runInputs(run).map(([label, text]) => (
        <div key={label} class="stack tight">
          <h3>{label}</h3>
          <pre class="code-block">{render(text.trimEnd(), false)}</pre>
        </div>
      ))}
      {run.input_truncated && <p class="hint">Only the first 64 KiB of each input are recorded.</p>}
      <Facts rows={rows.map(([name, value]) => [name, styled(value)])} />
    </div>
  );
}

import { useRef } from "preact/hooks";
import { delay } from "../../../base/timer.ts";
import type { Body } from "../../../contract/operations.ts";
import type { Resolution } from "../../../contract/workflows.ts";
import { joined } from "../../../display/format.ts";
import { eventsOf, useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { explain } from "../../ui/feedback/explain.ts";
import { Notice } from "../../ui/feedback/states.tsx";
import { graphOf } from "../../ui/graph/definition.ts";
import { WorkflowGraph } from "../../ui/graph/graph.tsx";
import { Panel } from "../../ui/layout/page.tsx";
import { Ago } from "../../ui/layout/time.tsx";
import { useAgents } from "../../ui/task/queries.ts";

const TYPING_PAUSE_MS = 250;

interface PlanProps {
  request: Body<"resolve">;
  /** Those of several tries, which stand in for the request's one. */
  agents: string[];
  onPullBranch: boolean;
}

/** What the form as it stands would set going: the steps, the branch, and any spent quota. */
export function Plan(
  { request, agents, onPullBranch }: PlanProps,
) {
  const { workflow: name, project_id, model } = request;
  const agent = agents.join(", ") || request.agent;
  const definition = useQuery(
    (signal) => api.call("workflow_definition", { query: { name, project_id }, signal }),
    [name, project_id],
    eventsOf("workflow."),
  ).data?.definition;
  const { data, error } = useQuery(async (signal) => {
    await delay(TYPING_PAUSE_MS, signal);
    return await api.call("resolve", { body: request, signal });
  }, [JSON.stringify(request)]);
  const last = useRef<Resolution>(undefined);
  const resolution = last.current = data ?? (error ? undefined : last.current);
  const used = new Set([...agents, ...resolution?.steps.map((step) => step.agent?.value) ?? []]);
  const spent = useAgents().data?.filter(({ name, quota }) => used.has(name) && quota?.spent);
  const branch = onPullBranch
    ? "the pull request's branch"
    : request.title && resolution?.branch?.value;

  return (
    <>
      <Panel
        flush
        title="What will run"
        actions={branch && (
          <span class="small muted prose">
            on <code>{branch}</code>
          </span>
        )}
      >
        {definition && <WorkflowGraph graph={graphOf(definition, { agent, model })} />}
        {definition === null && resolution && (
          <p class="panel-body prose">{resolution.steps.map(({ name }) => name).join(" → ")}</p>
        )}
        {error !== undefined && (
          <p class="panel-body small ink-red">{joined(". ", ...Object.values(explain(error)))}</p>
        )}
      </Panel>
      {spent?.map(({ name, quota }) => (
        <Notice
          key={name}
          tone="attention"
          title={
            <>
              {name} is out of quota, which resets <Ago time={quota!.resets_at} />
            </>
          }
        />
      ))}
    </>
  );
}

import type { Info } from "../../../contract/daemon.ts";
import { todayWords } from "../../../display/format.ts";
import type { Tone } from "../../../display/states.ts";
import { eventsOf, useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { href } from "../../shell/router.ts";
import { ToneIcon } from "../../ui/feedback/badge.tsx";
import { Ago } from "../../ui/layout/time.tsx";

type Agent = Info["agents"][number];

/** The slots in use, and whether each installed agent can work. */
export function Health() {
  const { data: info } = useQuery(
    (signal) => api.call("info", { signal }),
    [],
    eventsOf("task.state_changed", "agent.", "config.changed"),
  );
  if (!info) return <span>&nbsp;</span>;
  const agents = info.agents.filter(({ available }) => available);
  return (
    <>
      <span class="numeric">{info.slots.used} of {info.max_parallel_tasks} slots in use</span>
      {info.max_daily_cost_usd > 0 && <span class="numeric">{todayWords(info)}</span>}
      {agents.map((agent) => <AgentHealth key={agent.name} agent={agent} />)}
      {agents.length === 0 && (
        <span>
          <ToneIcon tone="bad" /> No agent was found;{" "}
          <a href={href("/settings/doctor")}>the doctor</a> says why
        </span>
      )}
    </>
  );
}

function AgentHealth({ agent }: { agent: Agent }) {
  const [tone, words] = healthOf(agent);
  const { quota } = agent;
  return (
    <span title={agent.version}>
      <ToneIcon tone={tone} /> {agent.name} {words}
      {quota?.spent && (
        <>
          , {quota.resets_at_reported ? "resets" : "may reset"} <Ago time={quota.resets_at} />
        </>
      )}
    </span>
  );
}

function healthOf({ logged_in, quota, version_verdict }: Agent): [Tone, string] {
  if (logged_in === false) return ["bad", "is not logged in"];
  if (version_verdict === "incompatible") return ["bad", "is an incompatible version"];
  if (quota?.spent) return ["attention", "is out of quota"];
  const used = quota?.used_percent;
  return [
    "good",
    typeof used === "number" ? `has used ${Math.round(used)}% of its quota` : "ready",
  ];
}

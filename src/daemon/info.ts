import type { Environment } from "../config/environment.ts";
import { dailyCap } from "../runs/spend/caps.ts";
import { timestamp } from "../base/time.ts";
import { BUILD } from "../base/version.ts";
import { paths } from "../config/dirs.ts";
import { type AgentInfo, AgentSummary } from "../contract/agents.ts";
import type { Info } from "../contract/daemon.ts";
import type { Engine } from "../engine/engine.ts";
import { probeContainer } from "../maintenance/doctor/tools.ts";
import { databaseFiles } from "../store/file/inspect.ts";
import type { Daemon } from "./daemon.ts";

export async function describeAgents(
  { agents, quotas }: Engine,
  refresh = false,
  caller?: Environment,
): Promise<AgentInfo[]> {
  const described = await agents.describe({ refresh, caller });
  for (const reading of await agents.readQuota({ refresh })) quotas.report(reading.agent, reading);
  return described.map((agent) => ({ ...agent, quota: quotas.describe(agent.name) }));
}

export async function describeDaemon(daemon: Daemon): Promise<Info> {
  const { engine, orphans, startedAt, address } = daemon;
  const [agents, container] = await Promise.all([
    describeAgents(engine),
    probeContainer(engine.config()),
  ]);
  const holders = engine.scheduler.slots.holders("local");
  const chatting = engine.store.chats.slotHolders();
  return {
    ...BUILD,
    pid: Deno.pid,
    started_at: timestamp(startedAt),
    uptime_seconds: Math.floor((Date.now() - startedAt) / 1000),
    listen: address(),
    max_parallel_tasks: engine.config().max_parallel_tasks,
    slots: {
      used: holders.length,
      lanes: holders.filter((task) => task.parent_task_id !== null).length,
      awaiting_input: holders.filter((task) => task.state === "awaiting_input").length,
    },
    max_parallel_chats: engine.config().max_parallel_chats,
    chat_slots: {
      used: chatting.length,
      awaiting_input: chatting.filter((chat) => chat.state === "awaiting_input").length,
    },
    max_daily_cost_usd: engine.config().max_daily_cost_usd,
    spent_today_usd: dailyCap(engine).spent,
    // Parsing drops the fields that only the full listing has.
    agents: agents.map((agent) => AgentSummary.parse(agent)),
    orphans: orphans.count,
    container,
    database: databaseFiles(paths(engine.dirs).database),
  };
}

import type { Engine } from "../../engine/engine.ts";
import { clientsOf, type Connection } from "../../process/system/connection.ts";
import { processTable } from "../../process/system/current.ts";
import { findTree } from "../../process/system/tree.ts";
import type { Credential } from "../../runs/credential.ts";

/**
 * The credential of the agent that has made this connection, if one has. An agent's CLI loads the
 * MCP servers that its user set up, ours with the user's token among them, by any name or bridge.
 */
export async function agentBehind(
  connection: Connection,
  { live, store }: Pick<Engine, "live" | "store">,
): Promise<Credential | undefined> {
  const agents = live.all().flatMap(({ run: { id }, credential }) => {
    const run = store.runs.get(id);
    return run && credential ? { run, credential } : [];
  });
  if (agents.length === 0) return undefined;
  const table = await processTable();
  const byPid = new Map(
    agents.flatMap(({ run, credential }) =>
      findTree(table, ({ pid, marker }) => marker === run.marker || pid === run.pid, Deno.pid)
        .members.map(({ pid }) => [pid, credential] as const)
    ),
  );
  const [pid] = await clientsOf(connection, [...byPid.keys()]);
  return pid === undefined ? undefined : byPid.get(pid);
}

import type { Client } from "../../client/client.ts";
import { bindingsWith } from "../../config/schema/bindings.ts";
import type { Config } from "../../config/settings.ts";
import type { Settings } from "./view.ts";

export async function fetchSettings(client: Client, signal?: AbortSignal): Promise<Settings> {
  const config = await client.call("config_get", { signal });
  const { keys, board, hyperlinks } = config.tui as Config["tui"];
  return { keys: bindingsWith(keys), groupBy: board.group_by, hyperlinks };
}

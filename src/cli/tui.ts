import type { Client } from "../client/client.ts";
import { connect } from "../client/discovery.ts";
import { resolveDirs } from "../config/dirs.ts";
import type { Here } from "../tui/core/view.ts";
import { openTui } from "../tui/open.ts";
import { ensureDaemon } from "./daemon/start.ts";
import { projectAt } from "./input/project.ts";

/** `vincent` alone. */
export async function runTui(): Promise<number> {
  const dirs = resolveDirs();
  await ensureDaemon(dirs);
  const client = connect(dirs, "session");
  return await openTui(client, `${dirs.data}/tui.json`, here(client));
}

function here(client: Client): Here {
  return {
    async project(options) {
      if (!options?.register) return projectAt(await client.call("project_list"), ".")?.id;
      const { currentRepository, ensureProject } = await import("./input/repository.ts");
      return (await ensureProject(client, (await currentRepository()).path)).id;
    },
  };
}

import { converse } from "./dialogue.ts";
import { CAPABILITIES } from "../../../workflow/catalog.ts";
import type { Adapter, Program } from "../../adapter.ts";
import { byVersionFlag, flag, outputOf } from "../common.ts";
import { MCP_CALL_SECONDS, MCP_SERVER, MCP_TOKEN, MCP_URL } from "../mcp.ts";
import { PiReader } from "./reader.ts";

// In the worktree, which a container sees too. A pi from before MCP runs without it.
const EXTENSION = {
  directory: ".vincent-mcp",
  name: "extension.ts",
  content: () =>
    `export default function (pi) {
  pi.registerMcpServer?.("${MCP_SERVER}", {
    url: process.env.${MCP_URL},
    headers: { Authorization: "Bearer " + process.env.${MCP_TOKEN} },
    exposure: "direct",
    timeout: ${MCP_CALL_SECONDS},
  });
}
`,
};

export const pi: Adapter = {
  name: "pi",
  ...CAPABILITIES.pi,
  loginHint: "Start `pi` and type /login, or give the daemon the provider's API key",
  mcp: { files: () => [EXTENSION] },
  probes: {
    identify: byVersionFlag(["1.10.0", "0.73.1"]),
    catalog: async (program) => ({ models: await listModels(program) ?? [], efforts: [] }),
    async loggedIn(program) {
      const models = await listModels(program);
      return models && models.length > 0;
    },
  },
  args: (turn) => [
    ...["--mode", "rpc"],
    ...flag("-e", turn.mcp && `./${EXTENSION.directory}/${EXTENSION.name}`),
    ...flag("--model", turn.model),
    ...flag("--thinking", turn.effort),
    ...flag("--session", turn.resume),
  ],
  interactive: (command, session) => [...command, "--session", session],
  sessionFile: (session, env) => ({
    folder: env.PI_CODING_AGENT_DIR || ".pi/agent",
    name: `sessions/*/*_${session}.jsonl`,
  }),
  reader: () => new PiReader(),
  converse,
};

/** The models that pi has credentials for; undefined if its answer cannot be read. */
async function listModels(program: Program): Promise<string[] | undefined> {
  const output = await outputOf(program, ["--list-models"]);
  if (/no models available/i.test(output)) return [];
  const table = output.match(/^\s*provider\s+model\b.*\n((?:.+\n?)*)/im)?.[1];
  if (table === undefined) return undefined;
  return [...table.matchAll(/^ *(\S+) {2,}(\S+)/gm)].map((row) => `${row[1]}/${row[2]}`);
}

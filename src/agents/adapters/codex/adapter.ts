import { BUILD } from "../../../base/version.ts";
import { CAPABILITIES } from "../../../workflow/catalog.ts";
import type {
  Adapter,
  Channel,
  Identity,
  Offer,
  Program,
  QuotaWindow,
  Turn,
} from "../../adapter.ts";
import { amount, type Json, object, objects, parseObject, string } from "../../stream/json.ts";
import { byVersionFlag, flag } from "../common.ts";
import { MCP_CALL_SECONDS, MCP_SERVER, MCP_TOKEN } from "../mcp.ts";
import { CodexReader } from "./reader.ts";

const FULL_AUTO = ["--dangerously-bypass-approvals-and-sandbox"];
const RESTRICTED = ["--sandbox", "workspace-write", "-c", 'approval_policy="never"'];

/** A profile may set PATH anew, as Debian's does, and lose the run's own `vincent` and `git`. */
const KEEP_PATH = ["-c", "allow_login_shell=false"];

export const codex: Adapter = {
  name: "codex",
  ...CAPABILITIES.codex,
  loginHint: "Run `codex login`, or give the daemon the API key that codex is set up to use",
  mcp: {},
  probes: {
    identify: byVersionFlag(["0.177.3"]),
    loggedIn: async (program) => (await program.run(["login", "status"])).code === 0,
    catalog,
    quota,
  },
  // The mode binds a resumed thread only if it comes before `resume`.
  args: (turn) => [
    ...["exec", "--json"],
    ...turn.restricted && !turn.place?.forbidsSandboxes ? RESTRICTED : FULL_AUTO,
    ...turn.place?.contained ? [] : KEEP_PATH,
    ...flag("-m", turn.model),
    ...flag("-c", turn.effort && `model_reasoning_effort=${turn.effort}`),
    ...turn.mcp ? mcpArgs(turn.mcp.url) : [],
    ...flag("resume", turn.resume),
    // Last, since it takes every word that follows for a file.
    ...(turn.images ?? []).flatMap(({ path }) => ["-i", path]),
  ],
  interactive: (command, session) => [...command, "resume", session],
  reader: (turn) => new CodexReader(turn),
  converse,
};

function mcpArgs(url: string): string[] {
  const settings = {
    url,
    bearer_token_env_var: MCP_TOKEN,
    // A restricted run would refuse every call otherwise.
    default_tools_approval_mode: "approve",
    tool_timeout_sec: MCP_CALL_SECONDS,
  };
  return Object.entries(settings).flatMap((
    [key, value],
  ) => ["-c", `mcp_servers.${MCP_SERVER}.${key}=${JSON.stringify(value)}`]);
}

/** Given an id that it does not know, codex may start a new thread without a word. */
function converse(turn: Turn, channel: Channel): (message: Json) => void {
  channel.send(turn.prompt);
  channel.close();
  return ({ type, thread_id }) => {
    if (type === "turn.started") channel.heard();
    if (type !== "thread.started" || !turn.resume || thread_id === turn.resume) return;
    const message = `no longer has the session ${turn.resume}`;
    channel.abandon({ reason: "agent_error", message, sessionLost: true });
  };
}

/** A wrapper could take a subcommand that it does not know for a prompt. */
function isGenuine(identity: Identity): boolean {
  return identity.banner?.startsWith("codex-cli") ?? false;
}

async function catalog(program: Program, identity: Identity): Promise<Offer> {
  if (!isGenuine(identity)) return { models: [], efforts: [] };
  const { code, stdout } = await program.run(["debug", "models", "--bundled"]);
  if (code !== 0) throw new Error(`debug models --bundled exited with code ${code}`);
  const listed = objects(parseObject(stdout).models).filter((model) => model.visibility === "list");
  return {
    models: listed.map((model) => string(model.slug)).filter(Boolean),
    efforts: listed.flatMap((model) => objects(model.supported_reasoning_levels))
      .map((level) => string(level.effort)).filter(Boolean),
  };
}

async function quota(program: Program, identity: Identity): Promise<QuotaWindow[]> {
  if (!isGenuine(identity)) return [];
  const clientInfo = { name: "vincent", version: BUILD.version };
  const { result } = await program.call(["app-server", "--stdio"], [
    { id: 1, method: "initialize", params: { clientInfo } },
    { method: "initialized" },
    { id: 2, method: "account/rateLimits/read" },
  ]);
  return ["primary", "secondary"].flatMap((name) => {
    const limit = object(object(object(result).rateLimits)[name]);
    const used_percent = amount(limit.usedPercent);
    const seconds = amount(limit.resetsAt);
    if (used_percent === undefined) return [];
    const window = windowLabel(amount(limit.windowDurationMins)) ?? name;
    return [{ name, used_percent, window, ...seconds && { resetsAt: seconds * 1000 } }];
  });
}

function windowLabel(minutes: number | undefined): string | undefined {
  if (!minutes) return undefined;
  if (minutes % 1440 === 0) return `${minutes / 1440}d`;
  return minutes % 60 === 0 ? `${minutes / 60}h` : `${minutes}m`;
}

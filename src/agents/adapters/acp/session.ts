import {
  type AnyMessage,
  client,
  type ClientContext,
  type InitializeRequest,
  type InitializeResponse,
  methods,
  RequestError,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
} from "@agentclientprotocol/sdk";
import type { Channel, Turn } from "../../adapter.ts";
import type { McpEndpoint } from "../../run-types.ts";
import { type Json, jsonLine, object, objects, string } from "../../stream/json.ts";
import { mainArgument, oneLine } from "../../stream/summaries.ts";
import { MCP_SERVER } from "../mcp.ts";

const { session } = methods.agent;

/** Our side of one turn. What the agent answers, errors included, is for the reader to judge. */
export async function runSession(
  hello: InitializeRequest,
  turn: Turn,
  channel: Channel,
  incoming: ReadableStream<Json>,
): Promise<void> {
  if (channel.signal.aborted) return;
  const connection = client({ name: "vincent" })
    .onRequest(
      methods.client.session.requestPermission,
      readPermissionRequest(channel),
      ({ params, signal }) => decide(params, turn, channel, signal),
    )
    .connect({
      readable: incoming as ReadableStream<AnyMessage>,
      writable: new WritableStream({ write: (message) => channel.send(jsonLine(message)) }),
    });
  channel.signal.addEventListener("abort", () => connection.close());
  try {
    const greeting = await connection.agent.request("initialize", hello);
    if (greeting.protocolVersion !== hello.protocolVersion) {
      throw new Error(`speaks version ${greeting.protocolVersion} of ACP, and vincent speaks 1`);
    }
    const sessionId = await open(connection.agent, greeting, turn, channel);
    if (!sessionId) return;
    channel.interruptWith(
      jsonLine({ jsonrpc: "2.0", method: session.cancel, params: { sessionId } }),
    );
    const images = greeting.agentCapabilities?.promptCapabilities?.image && turn.images || [];
    const prompt = [
      { type: "text" as const, text: turn.prompt },
      ...images.map(({ mediaType: mimeType, base64: data }) => (
        { type: "image" as const, mimeType, data }
      )),
    ];
    const response = await connection.agent.request(session.prompt, { sessionId, prompt });
    if (!object(response).stopReason) throw new Error("gave no stop reason");
  } catch (error) {
    if (!(error instanceof RequestError) && !channel.signal.aborted) throw error;
  }
}

async function open(
  agent: ClientContext,
  { agentCapabilities }: InitializeResponse,
  turn: Turn,
  channel: Channel,
): Promise<string | undefined> {
  if (turn.resume && !agentCapabilities?.loadSession) {
    const message = "cannot resume a session";
    channel.abandon({ reason: "agent_error", message, sessionLost: true });
    return undefined;
  }
  const mcp = agentCapabilities?.mcpCapabilities?.http ? turn.mcp : undefined;
  const place = { cwd: turn.cwd, mcpServers: mcp ? [mcpServer(mcp)] : [] };
  const opened = object(
    turn.resume
      ? await agent.request(session.load, { ...place, sessionId: turn.resume })
      : await agent.request(session.new, place),
  );
  const sessionId = turn.resume ?? string(opened.sessionId);
  if (!sessionId) throw new Error("opened a session without giving its id");
  await select(agent, sessionId, opened, turn);
  return sessionId;
}

function mcpServer({ url, token }: McpEndpoint) {
  const headers = [{ name: "Authorization", value: `Bearer ${token}` }];
  return { type: "http" as const, name: MCP_SERVER, url, headers };
}

/** Sets the model and the effort, as far as the session offers a way to. */
async function select(agent: ClientContext, sessionId: string, opened: Json, turn: Turn) {
  for (
    const [category, value] of [["model", turn.model], ["thought_level", turn.effort]] as const
  ) {
    if (!value) continue;
    const option = objects(opened.configOptions).find((option) => option.category === category);
    if (option) {
      const configId = string(option.id);
      await agent.request(session.setConfigOption, { sessionId, configId, value });
    } else if (category === "model" && opened.models) {
      await agent.request("session/set_model", { sessionId, modelId: value });
    }
  }
}

/** Left to itself the SDK would refuse a malformed request, and nobody would learn of it. */
function readPermissionRequest(channel: Channel): (params: unknown) => RequestPermissionRequest {
  return (params) => {
    const options = objects(object(params).options);
    if (options.length > 0 && options.every(({ optionId }) => string(optionId))) {
      return { ...object(params), options } as RequestPermissionRequest;
    }
    const message = `a permission request cannot be read: ${oneLine(JSON.stringify(params ?? {}))}`;
    channel.abandon({ reason: "input_protocol_error", message });
    throw RequestError.invalidParams();
  };
}

async function decide(
  raw: RequestPermissionRequest,
  turn: Turn,
  channel: Channel,
  withdrawn: AbortSignal,
): Promise<RequestPermissionResponse> {
  const call = object(raw.toolCall);
  const permission = {
    tool: string(call.kind) || "other",
    summary: oneLine(mainArgument(call.rawInput) || string(call.title)),
  };
  const reply = turn.restricted
    ? await channel.ask({ kind: "permission", permission, verdict_only: true, raw }, withdrawn)
    : { allow: true };
  const allowed = reply && "allow" in reply && reply.allow;
  // A person's yes covers this call alone, so only full-auto may settle for "always".
  const kinds = !allowed
    ? ["reject_once"]
    : turn.restricted
    ? ["allow_once"]
    : ["allow_once", "allow_always"];
  const [option] = kinds.flatMap((kind) => raw.options.filter((option) => option.kind === kind));
  return {
    outcome: reply && option
      ? { outcome: "selected", optionId: option.optionId }
      : { outcome: "cancelled" },
  };
}

import { messageOf } from "../../../base/errors.ts";
import { isRecord } from "../../../base/json.ts";
import { ACP } from "../../../workflow/catalog.ts";
import type { Adapter, Channel, Identity, Program, Turn } from "../../adapter.ts";
import { type Json, object, string } from "../../stream/json.ts";
import { AcpReader, errorText } from "./reader.ts";

const HELLO = { protocolVersion: 1, clientCapabilities: {} };

/** Any agent that speaks the Agent Client Protocol on its stdio. */
export const acp: Adapter = {
  name: "acp",
  ...ACP,
  ignoresExitCode: true,
  mcp: {},
  probes: { identify: (program) => identify(program) },
  args: () => [],
  interactive,
  reader: (turn) => new AcpReader(turn),
  converse,
};

/** The protocol has no word for this, so only Gemini CLI's is known. */
function interactive(command: readonly string[], session: string): string[] | undefined {
  if (!command.some((word) => /gemini[^/\\]*$/.test(word))) return undefined;
  return [...command.filter((word) => !/^--(experimental-)?acp$/.test(word)), "--resume", session];
}

export async function identify(program: Program, args: string[] = []): Promise<Identity> {
  const request = { jsonrpc: "2.0", id: 1, method: "initialize", params: HELLO };
  const { result, error } = await program.call(args, [request]);
  if (!isRecord(result)) throw new Error(`initialize failed: ${errorText(object(error))}`);
  const { name, version } = object(result.agentInfo);
  return {
    version: string(version),
    tested: name === "gemini-cli" ? ["0.72.0"] : [],
    resume: object(result.agentCapabilities).loadSession === true,
  };
}

/** The SDK is large, so it is loaded by the first run that needs it; messages queue meanwhile. */
function converse(turn: Turn, channel: Channel): (message: Json) => void {
  const { readable, writable } = new TransformStream<Json, Json>();
  const inbox = writable.getWriter();
  import("./session.ts")
    .then(({ runSession }) => runSession(HELLO, turn, channel, readable))
    .catch((error) =>
      channel.abandon({ reason: "agent_protocol_error", message: messageOf(error) })
    );
  return (message) => {
    // The reader sees to the updates, and to whatever is not JSON-RPC at all.
    if (message.jsonrpc && message.method !== "session/update") {
      inbox.write(message).catch(() => {});
    }
  };
}

import type { AgentEvent, Spend } from "../../contract/records.ts";
import { CAPABILITIES } from "../../workflow/catalog.ts";
import type { Adapter, Diagnosis, Program, Reader, Report } from "../adapter.ts";
import { amount, type Json, object, objects, string } from "../stream/json.ts";
import { sumSpend } from "../stream/spend.ts";
import { contentText, mainArgument, toolResult, toolUse } from "../stream/summaries.ts";
import { byVersionFlag, flag, outputOf } from "./common.ts";
import { MCP_CALL_SECONDS, MCP_SERVER, MCP_TOKEN, MCP_URL } from "./mcp.ts";

// In the worktree, which a container sees too. A pi from before MCP runs without it.
const EXTENSION = {
  directory: ".vincent-mcp",
  name: "extension.ts",
  content: `export default function (pi) {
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
  mcp: { file: EXTENSION },
  probes: {
    identify: byVersionFlag(["1.10.0", "0.73.1"]),
    catalog: async (program) => ({ models: await listModels(program) ?? [], efforts: [] }),
    async loggedIn(program) {
      const models = await listModels(program);
      return models && models.length > 0;
    },
  },
  args: (turn) => [
    ...["-p", "--mode", "json"],
    ...flag("-e", turn.mcp && `./${EXTENSION.directory}/${EXTENSION.name}`),
    ...flag("--model", turn.model),
    ...flag("--thinking", turn.effort),
    ...flag("--session", turn.resume),
  ],
  reader: () => new PiReader(),
};

/** The models that pi has credentials for; undefined if its answer cannot be read. */
async function listModels(program: Program): Promise<string[] | undefined> {
  const output = await outputOf(program, ["--list-models"]);
  if (/no models available/i.test(output)) return [];
  const table = output.match(/^\s*provider\s+model\b.*\n((?:.+\n?)*)/im)?.[1];
  if (table === undefined) return undefined;
  return [...table.matchAll(/^ *(\S+) {2,}(\S+)/gm)].map((row) => `${row[1]}/${row[2]}`);
}

/** pi has no result line, and exits 0 whatever happened: its last message is the verdict. */
class PiReader implements Reader {
  finished = false;
  #last?: Report["result"];
  #stopReason = "";
  #spend: Spend = {};
  #sessionId?: string;

  read(line: Json, text: string): AgentEvent[] | undefined {
    const call = { name: string(line.toolName), call_id: string(line.toolCallId) };
    this.#follow(line);
    switch (line.type) {
      case "session":
        this.#sessionId = string(line.id);
        return [{ type: "agent.run_header", work_dir: string(line.cwd) }];
      case "message_end": {
        const message = object(line.message);
        if (message.role !== "assistant") return undefined;
        return [...this.#message(message), { type: "agent.usage", raw: text }];
      }
      case "tool_execution_start":
        return [toolUse({ ...call, summary: mainArgument(line.args) })];
      case "tool_execution_end": {
        const summary = contentText(object(line.result).content);
        return [toolResult({ ...call, summary, is_error: line.isError === true })];
      }
      case "auto_retry_start":
        return [{ type: "agent.error", message: string(line.errorMessage) }];
    }
  }

  end(): AgentEvent[] {
    if (!this.#last) return [];
    const { text, error } = this.#last;
    const outcome = { result_text: text, is_error: error !== undefined, message: error };
    return [{ type: "agent.result", ...outcome, ...this.#spend, stop_reason: this.#stopReason }];
  }

  report(): Report {
    return { result: this.#last, spend: this.#spend, sessionId: this.#sessionId };
  }

  diagnose(stderr: string): Diagnosis | undefined {
    if (this.#last?.error?.startsWith("401") || /no api key found/i.test(stderr)) {
      return { cause: "logged_out" };
    }
    const lost = /no session found matching|session found in different project/i.test(stderr);
    return lost ? { cause: "session_lost" } : undefined;
  }

  /** `agent_end` is final unless something, such as a retry or a compaction, starts after it. */
  #follow(line: Json): void {
    if (string(line.type).endsWith("_start")) this.finished = false;
    if (line.type === "agent_end") this.finished = line.willRetry !== true;
    if (line.type === "agent_settled") this.finished = true;
  }

  #message(message: Json): AgentEvent[] {
    const usage = object(message.usage);
    this.#spend = sumSpend([this.#spend, {
      input_tokens: amount(usage.input),
      output_tokens: amount(usage.output),
      cache_read_tokens: amount(usage.cacheRead),
      cache_write_tokens: amount(usage.cacheWrite),
      cost_usd: amount(object(usage.cost).total),
    }]);
    this.#stopReason = string(message.stopReason);
    const failed = ["error", "aborted", "toolUse"].includes(this.#stopReason);
    this.#last = {
      text: contentText(message.content),
      error: failed ? string(message.errorMessage) || `stopped: ${this.#stopReason}` : undefined,
    };
    return objects(message.content).flatMap((block): AgentEvent[] => {
      const thinking = block.type === "thinking";
      const text = string(thinking ? block.thinking : block.text);
      return text ? [{ type: thinking ? "agent.thinking" : "agent.output", text }] : [];
    });
  }
}

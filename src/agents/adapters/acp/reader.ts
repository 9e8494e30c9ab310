import { isRecord } from "../../../base/json.ts";
import type { AgentEvent } from "../../../contract/records.ts";
import type { Diagnosis, Reader, Report, Turn } from "../../adapter.ts";
import { BlockJoiner } from "../../stream/events.ts";
import { amount, type Json, object, objects, string } from "../../stream/json.ts";
import { shareOf } from "../../stream/spend.ts";
import { contentText, mainArgument, toolResult, toolUse } from "../../stream/summaries.ts";

const AUTH_REQUIRED: readonly unknown[] = [-32000, 401];
/** Gemini CLI passes HTTP statuses on as codes, but gives 500 to any error that has none. */
const OVERLOADED: readonly unknown[] = [429, 502, 503, 504, 529];
/** Others give one code to every error, and the provider's words. */
const KEY_REFUSED = /\b401\b|authentication (failed|required)|(invalid|incorrect) (x-)?api.key/i;

export function errorText(error: Json): string {
  const details = string(object(error.data).details) || string(error.data);
  return [string(error.message) || "reported an error", details].filter(Boolean)
    .join(": ");
}

/** A transcript holds only the agent's half, so responses are told apart by shape and order. */
export class AcpReader implements Reader {
  finished = false;
  readonly #blocks = new BlockJoiner();
  readonly #calls = new Map<string, string>();
  readonly #report: Report = { spend: {} };
  /** Between the handshake and the session's opening, when updates replay an earlier turn. */
  #opening = false;
  #lastMessage = "";
  /** Copilot CLI ends a failed turn like any other, after a chunk that holds its error. */
  #failsInProse = false;
  #lastChunk = "";
  #diagnosis?: Diagnosis;

  constructor(private readonly turn?: Turn) {}

  read(message: Json, line: string): AgentEvent[] | undefined {
    if (message.method === "session/update") {
      return this.#opening ? [] : this.#update(object(object(message.params).update), line);
    }
    // What the agent asks leave for follows from what it has just said.
    if (message.method) return this.#nonEmpty(this.flush());
    if (!message.jsonrpc || (message.id ?? null) === null) return undefined;
    return isRecord(message.error) ? this.#fail(message.error) : this.#answer(message.result);
  }

  flush(): AgentEvent[] {
    return this.#note(this.#blocks.flush());
  }

  report(): Report {
    return this.#report;
  }

  diagnose(): Diagnosis | undefined {
    return this.#diagnosis;
  }

  #answer(value: unknown): AgentEvent[] | undefined {
    const result = object(value);
    if (this.#opening) this.#report.sessionId = string(result.sessionId) || this.turn?.resume;
    this.#opening = "protocolVersion" in result;
    this.#failsInProse ||= /copilot/i.test(string(object(result.agentInfo).name));
    const stop_reason = string(result.stopReason);
    if (!stop_reason) return undefined;
    const { spend } = this.#report;
    const usage = object(result.usage);
    spend.input_tokens = amount(usage.inputTokens) ?? spend.input_tokens;
    spend.output_tokens = amount(usage.outputTokens) ?? spend.output_tokens;
    if (this.#failsInProse && this.#lastChunk.startsWith("Error: ")) {
      return this.#fail({ message: this.#lastChunk.slice("Error: ".length) });
    }
    const error = stop_reason === "end_turn" ? undefined : `stopped: ${stop_reason}`;
    return this.#conclude(error, stop_reason);
  }

  #fail(error: Json): AgentEvent[] {
    const text = errorText(error);
    if (AUTH_REQUIRED.includes(error.code)) this.#diagnosis = { cause: "logged_out" };
    else if (OVERLOADED.includes(error.code)) this.#diagnosis = { cause: "outage" };
    else if (this.#opening) this.#diagnosis = { cause: "session_lost" };
    else if (KEY_REFUSED.test(text)) this.#diagnosis = { cause: "logged_out" };
    return this.#conclude(text);
  }

  #conclude(error?: string, stop_reason?: string): AgentEvent[] {
    const said = this.flush();
    const text = this.#lastMessage;
    this.finished = true;
    this.#report.result = { text, error };
    const outcome = { result_text: text, is_error: error !== undefined, message: error };
    return [...said, { type: "agent.result", ...outcome, ...this.#report.spend, stop_reason }];
  }

  #update(update: Json, line: string): AgentEvent[] | undefined {
    const text = string(object(update.content).text);
    switch (update.sessionUpdate) {
      case "agent_message_chunk":
        this.#lastChunk = text;
        this.#addTokens(object(object(update._meta).usage));
        return this.#note(this.#blocks.add("agent.output", text));
      case "agent_thought_chunk":
        return this.#note(this.#blocks.add("agent.thinking", text));
      case "tool_call":
      case "tool_call_update":
        return this.#nonEmpty([...this.flush(), ...this.#tool(update)]);
      case "plan":
        return [...this.flush(), planOf(update)];
      case "usage_update":
        this.#count(object(update.cost));
        return [{ type: "agent.usage", raw: line }];
    }
  }

  #tool(update: Json): AgentEvent[] {
    const call_id = string(update.toolCallId);
    const name = string(update.kind) || (this.#calls.get(call_id) ?? "other");
    const events: AgentEvent[] = [];
    this.#calls.set(call_id, name);
    if (update.sessionUpdate === "tool_call") {
      const summary = mainArgument(update.rawInput) || string(update.title);
      events.push(toolUse({ name, summary, call_id }));
    }
    if (update.status === "completed" || update.status === "failed") {
      const summary = contentText(objects(update.content).map((item) => item.content));
      events.push(toolResult({ call_id, name, summary, is_error: update.status === "failed" }));
      this.#calls.delete(call_id);
    }
    return events;
  }

  /** Qwen Code reports those of each model call, and no total. */
  #addTokens({ inputTokens, outputTokens }: Json): void {
    const { spend } = this.#report;
    const [input, output] = [amount(inputTokens), amount(outputTokens)];
    if (input !== undefined) spend.input_tokens = (spend.input_tokens ?? 0) + input;
    if (output !== undefined) spend.output_tokens = (spend.output_tokens ?? 0) + output;
  }

  /** The cost is the session's so far. One in another currency cannot count against a cap. */
  #count(cost: Json): void {
    const total = amount(cost.amount);
    if (total === undefined || string(cost.currency).toUpperCase() !== "USD") return;
    this.#report.spend.cost_usd = shareOf(total, this.turn?.usedBefore?.costUsd);
  }

  #note(blocks: AgentEvent[]): AgentEvent[] {
    for (const block of blocks) {
      if (block.type === "agent.output") this.#lastMessage = block.text ?? "";
    }
    return blocks;
  }

  #nonEmpty(events: AgentEvent[]): AgentEvent[] | undefined {
    return events.length > 0 ? events : undefined;
  }
}

function planOf(update: Json): AgentEvent {
  const items = objects(update.entries)
    .map(({ content, status }) => ({ text: string(content), completed: status === "completed" }));
  return { type: "agent.plan", items };
}

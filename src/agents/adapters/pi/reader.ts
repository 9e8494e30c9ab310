import type { AgentEvent, Spend } from "../../../contract/records.ts";
import type { Diagnosis, Reader, Report } from "../../adapter.ts";
import { amount, type Json, object, objects, string } from "../../stream/json.ts";
import { sumSpend } from "../../stream/spend.ts";
import { contentText, mainArgument, toolResult, toolUse } from "../../stream/summaries.ts";

/** pi has no result line, and exits 0 whatever happened: its last message is the verdict. */
export class PiReader implements Reader {
  finished = false;
  #last?: Report["result"];
  #stopReason = "";
  #spend: Spend = {};
  #sessionId?: string;

  read(line: Json, text: string): AgentEvent[] | undefined {
    const call = { name: string(line.toolName), call_id: string(line.toolCallId) };
    this.#follow(line);
    switch (line.type) {
      case "response":
        this.#sessionId ||= string(object(line.data).sessionId);
        if (line.success === false) this.#last ??= { text: "", error: string(line.error) };
        return undefined;
      case "session": // Stored transcripts may be of its JSON mode.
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
    const error = this.#last?.error ?? "";
    if (error.startsWith("401") || /no api key found/i.test(error + stderr)) {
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

import type { AgentEvent, Spend } from "../../../contract/records.ts";
import type { Diagnosis, Reader, Report, Turn } from "../../adapter.ts";
import { amount, type Json, object, objects, string } from "../../stream/json.ts";
import { shareOf } from "../../stream/spend.ts";
import {
  commandOutput,
  contentText,
  mainArgument,
  toolResult,
  toolUse,
} from "../../stream/summaries.ts";

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const PHRASE = /try again at (?:(\w{3})\w* (\d+)\w*, (\d{4}) )?(\d+):(\d\d)\s([ap])m/i;

/**
 * Reads `try again at 10:46 AM` (today) or `… at Dec 28th, 2026 5:46 PM` on the clock of `zone`,
 * by default this machine's. Codex drops the seconds, so the answer is a minute later.
 */
export function readResetTime(text: string, now: number, zone?: string): number | undefined {
  const [found, month, day, year, hour, minute, half] = text.toLowerCase().match(PHRASE) ?? [];
  if (!found) return undefined;
  try {
    const today = Temporal.Instant.fromEpochMilliseconds(now)
      .toZonedDateTimeISO(zone?.replace(/^:/, "") || Temporal.Now.timeZoneId());
    const date = month &&
      { year: Number(year), month: MONTHS.indexOf(month) + 1, day: Number(day) };
    const time = { hour: Number(hour) % 12 + (half === "p" ? 12 : 0), minute: Number(minute) };
    return today.with({ ...date, ...time, second: 0, millisecond: 0 }).epochMilliseconds + 60_000;
  } catch {
    // With a zone or a date that cannot be read, the daemon's estimate beats a guess.
    return undefined;
  }
}

const TOOLS = ["command_execution", "file_change", "mcp_tool_call", "web_search"];

export class CodexReader implements Reader {
  finished = false;
  #lastMessage = "";
  readonly #report: Report = { spend: {} };

  constructor(private readonly turn?: Turn) {}

  read(line: Json): AgentEvent[] | undefined {
    switch (line.type) {
      case "thread.started":
        this.#report.sessionId = string(line.thread_id);
        return undefined;
      case "turn.started":
        this.finished = false;
        return undefined;
      case "item.started":
      case "item.updated":
      case "item.completed":
        return this.#item(line.type, object(line.item));
      case "error":
        return [{ type: "agent.error", message: string(line.message) }];
      case "turn.completed":
        return this.#complete(object(line.usage));
      case "turn.failed":
        return this.#fail(string(object(line.error).message) || "the turn failed");
    }
  }

  report(): Report {
    return this.#report;
  }

  diagnose(stderr: string, now: number): Diagnosis | undefined {
    const error = this.#report.result?.error ?? "";
    if (/hit your usage limit/i.test(error)) {
      return { cause: "usage_limit", resetsAt: readResetTime(error, now, this.turn?.env.TZ) };
    }
    if (/unexpected status 401|missing environment variable/i.test(error)) {
      return { cause: "logged_out" };
    }
    return /no rollout found/i.test(`${error}\n${stderr}`) ? { cause: "session_lost" } : undefined;
  }

  #item(stage: string, item: Json): AgentEvent[] | undefined {
    if (item.type === "todo_list") return [planOf(item)];
    const isTool = TOOLS.includes(string(item.type));
    if (stage === "item.started" && isTool) return [useOf(item)];
    if (stage !== "item.completed") return undefined;
    switch (item.type) {
      case "agent_message":
        this.#lastMessage = string(item.text);
        return [{ type: "agent.output", text: this.#lastMessage }];
      case "reasoning":
        return [{ type: "agent.thinking", text: string(item.text) }];
      case "error":
        return [{ type: "agent.error", message: string(item.message) }];
      default:
        return isTool ? resultsOf(item) : undefined;
    }
  }

  /** The usage is the thread's, earlier runs included. */
  #complete(usage: Json): AgentEvent[] {
    const before = this.turn?.usedBefore;
    const spend: Spend = {
      input_tokens: shareOf(amount(usage.input_tokens), before?.inputTokens),
      output_tokens: shareOf(amount(usage.output_tokens), before?.outputTokens),
    };
    this.finished = true;
    this.#report.spend = spend;
    this.#report.result = { text: this.#lastMessage };
    return [{
      type: "agent.result",
      result_text: this.#lastMessage,
      ...spend,
      cache_read_tokens: amount(usage.cached_input_tokens),
      cache_write_tokens: amount(usage.cache_write_input_tokens),
      reasoning_tokens: amount(usage.reasoning_output_tokens),
    }];
  }

  #fail(message: string): AgentEvent[] {
    this.finished = true;
    this.#report.result = { text: this.#lastMessage, error: message };
    return [{ type: "agent.result", result_text: this.#lastMessage, is_error: true, message }];
  }
}

function planOf(item: Json): AgentEvent {
  const items = objects(item.items)
    .map(({ text, completed }) => ({ text: string(text), completed: completed === true }));
  return { type: "agent.plan", items, plan_call_id: string(item.id) };
}

function useOf(item: Json): AgentEvent {
  const summary = mainArgument(item) ||
    objects(item.changes).map((change) => string(change.path)).join(", ") ||
    [string(item.server), string(item.tool)].filter(Boolean).join(".");
  return toolUse({ name: string(item.type), summary, call_id: string(item.id) });
}

function resultsOf(item: Json): AgentEvent[] {
  const call = { call_id: string(item.id), name: string(item.type) };
  const code = typeof item.exit_code === "number" ? item.exit_code : undefined;
  const summary = code !== undefined ? `exit ${code}` : string(object(item.error).message) ||
    contentText(object(item.result).content) ||
    objects(item.changes).map(({ kind, path }) => `${string(kind)} ${string(path)}`).join(", ");
  return [
    toolResult({ ...call, summary, is_error: Boolean(code) || item.status === "failed" }),
    ...commandOutput(string(item.aggregated_output), call),
  ];
}

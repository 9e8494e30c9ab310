import type { AgentEvent } from "../../../contract/records.ts";
import type { Diagnosis, Reader, Report, Turn } from "../../adapter.ts";
import { amount, type Json, object, objects, string, strings } from "../../stream/json.ts";
import { assistantEvents, type OpenCalls, subagentEvents, toolResultEvents } from "./messages.ts";
import { diagnose, errorOf, resultOf } from "./result.ts";
import { ClaudeSpend } from "./spend.ts";

const SHELLS_CUT_SHORT = "ended before a command that it had started in the background";

export class ClaudeReader implements Reader {
  readonly #calls: OpenCalls = new Map();
  readonly #subagents = new Set<string>();
  readonly #spend: ClaudeSpend;
  #result?: Json;
  #sessionId?: string;
  #resetsAt?: number;
  #betweenTurns = false;
  /** The types of the tasks in the background. Each starts another turn when it is done. */
  #background: string[] = [];
  /** A task was killed after the last result, which therefore knew nothing of its outcome. */
  #cutShort = false;

  constructor(private readonly turn?: Turn) {
    this.#spend = new ClaudeSpend(turn);
  }

  get finished(): boolean {
    return this.#isIdle && !this.awaitsShells;
  }

  /** After an error, there is no success for them to be part of. */
  get awaitsShells(): boolean {
    return this.#isIdle && this.#background.includes("local_bash") && !errorOf(this.#result!);
  }

  get #isIdle(): boolean {
    return this.#betweenTurns && !this.#background.includes("local_agent");
  }

  read(line: Json): AgentEvent[] | undefined {
    this.#spend.read(line);
    const parent_call_id = string(line.parent_tool_use_id);
    const events = this.#events(line).map((event) => ({ ...event, parent_call_id }));
    return events.length > 0 ? events : undefined;
  }

  isFragment({ type, subtype, status }: Json): boolean {
    return type === "stream_event" || (subtype === "status" && status === "requesting");
  }

  report(): Report {
    const line = this.#result;
    const isEarly = this.#cutShort || this.#background.includes("local_bash");
    const error = line && (errorOf(line) ?? (isEarly ? SHELLS_CUT_SHORT : undefined));
    return {
      result: line && { text: string(line.result), error },
      spend: this.#spend.total,
      sessionId: this.#sessionId,
    };
  }

  diagnose(stderr: string): Diagnosis | undefined {
    // A wrapper may have given it a lower budget of its own, which no cap explains.
    const spentOurs = (this.#spend.total.cost_usd ?? 0) >= (this.turn?.budgetUsd ?? Infinity);
    if (this.#result?.subtype === "error_max_budget_usd" && spentOurs) {
      return { cause: "budget_spent" };
    }
    return diagnose(this.#result ?? {}, stderr, this.#resetsAt);
  }

  #events(line: Json): AgentEvent[] {
    switch (line.type) {
      case "system":
        return this.#system(line);
      case "assistant":
        return assistantEvents(line, this.#calls);
      case "user":
        return toolResultEvents(line, this.#calls);
      case "rate_limit_event": {
        const seconds = amount(object(line.rate_limit_info).resetsAt);
        this.#resetsAt = seconds && seconds * 1000;
        return [];
      }
      case "command_lifecycle":
        if (line.state === "started") this.#betweenTurns = false;
        return [];
      case "result":
        this.#conclude(line);
        return [{ type: "agent.result", ...resultOf(line) }];
      default:
        return [];
    }
  }

  #system(line: Json): AgentEvent[] {
    switch (line.subtype) {
      case "init":
        this.#sessionId = string(line.session_id);
        this.#betweenTurns = false;
        return [{
          type: "agent.run_header",
          work_dir: string(line.cwd),
          available_tools: strings(line.tools),
        }];
      case "api_retry": {
        const cause = [amount(line.error_status), string(line.error)].filter(Boolean).join(" ");
        const count = `${amount(line.attempt) ?? "?"} of ${amount(line.max_retries) ?? "?"}`;
        return [{ type: "agent.error", message: `API error ${cause}; retry ${count}` }];
      }
      case "background_tasks_changed":
        this.#background = objects(line.tasks).map((task) => string(task.task_type));
        return [];
      case "task_notification":
        this.#cutShort ||= this.#betweenTurns && line.status === "stopped";
        return subagentEvents(line, this.#subagents);
      default:
        return subagentEvents(line, this.#subagents);
    }
  }

  #conclude(line: Json): void {
    this.#result = line;
    this.#betweenTurns = true;
    this.#cutShort = false;
    if (errorOf(line) === undefined) this.#sessionId ||= string(line.session_id);
  }
}

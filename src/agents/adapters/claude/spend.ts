import type { Usage } from "../../run-types.ts";
import type { Turn } from "../../adapter.ts";
import { isNewer } from "../../../base/version.ts";
import { isRecord } from "../../../base/json.ts";
import type { AgentResult, Spend } from "../../../contract/records.ts";
import { amount, type Json, object, string } from "../../stream/json.ts";
import { shareOf, sumSpend } from "../../stream/spend.ts";

const NOTHING: Spend = { input_tokens: 0, output_tokens: 0, cost_usd: 0 };

/** From this version on, the totals of a resumed session run on; before, they start at zero. */
const RUNS_ON_SINCE = "2.1.277";

/** What one process has spent: what its results say, and the tokens of the messages since. */
export class ClaudeSpend {
  #concluded: Spend = {};
  /** By message id. */
  readonly #since = new Map<string, Spend>();
  /** The id of the message that is being written, by the call of the subagent that writes it. */
  readonly #writing = new Map<string, string>();
  /** What its totals hold of earlier processes. */
  readonly #carried?: Usage;

  constructor(turn?: Turn) {
    this.#carried = isNewer(RUNS_ON_SINCE, turn?.version ?? "") ? undefined : turn?.usedBefore;
  }

  get total(): Spend {
    return sumSpend([this.#concluded, ...this.#since.values()]);
  }

  read(line: Json): void {
    const writer = string(line.parent_tool_use_id);
    const event = object(line.event);
    if (line.type === "result") return this.#conclude(line);
    if (line.type === "assistant") return this.#begin(object(line.message));
    if (event.type === "message_start") {
      this.#begin(object(event.message));
      this.#writing.set(writer, string(object(event.message).id));
    } else if (event.type === "message_delta") {
      this.#update(this.#writing.get(writer) ?? "", object(event.usage));
    }
  }

  /** Each block of a message repeats the usage that the message began with. */
  #begin({ id, usage }: Json): void {
    if (!this.#since.has(string(id))) this.#since.set(string(id), tokensOf(object(usage)));
  }

  #update(id: string, usage: Json): void {
    const { input_tokens, output_tokens } = this.#since.get(id) ?? {};
    const now = tokensOf(usage);
    this.#since.set(id, {
      input_tokens: now.input_tokens || input_tokens,
      output_tokens: now.output_tokens ?? output_tokens,
    });
  }

  #conclude(line: Json): void {
    const added = spendSinceLast(line);
    this.#concluded = added ? sumSpend([this.#concluded, added]) : this.#shareOf(line);
    this.#since.clear();
  }

  #shareOf(line: Json): Spend {
    const { input_tokens, output_tokens, cost_usd } = runningSpend(line);
    // Only the tokens by model run on.
    const tokens = line.modelUsage ? this.#carried : undefined;
    return {
      input_tokens: shareOf(input_tokens, tokens?.inputTokens),
      output_tokens: shareOf(output_tokens, tokens?.outputTokens),
      cost_usd: shareOf(cost_usd, this.#carried?.costUsd),
    };
  }
}

/** What was spent since the result before, subagents included; older builds do not say. */
export function spendSinceLast(line: Json): Spend | undefined {
  const usage = line.model_usage_since_last_result;
  return isRecord(usage) ? sumSpend([NOTHING, ...byModel(usage)]) : undefined;
}

/** `usage` alone leaves out subagents, earlier results and the call that spent the budget. */
export function runningSpend(line: Json): Spend {
  const models = byModel(line.modelUsage);
  const tokens = models.length > 0 ? sumSpend(models) : tokensOf(object(line.usage));
  return { ...tokens, cost_usd: amount(line.total_cost_usd) };
}

function tokensOf(usage: Json): Spend {
  return {
    input_tokens: amount(usage.input_tokens),
    output_tokens: amount(usage.output_tokens),
    cache_read_tokens: amount(usage.cache_read_input_tokens),
    cache_write_tokens: amount(usage.cache_creation_input_tokens),
  };
}

export function byModel(usage: unknown): NonNullable<AgentResult["model_usage"]> {
  return Object.entries(object(usage)).map(([model, value]) => {
    const figures = object(value);
    return {
      model,
      input_tokens: amount(figures.inputTokens),
      output_tokens: amount(figures.outputTokens),
      cache_read_tokens: amount(figures.cacheReadInputTokens),
      cache_write_tokens: amount(figures.cacheCreationInputTokens),
      cost_usd: amount(figures.costUSD),
    };
  });
}

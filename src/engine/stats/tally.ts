import type { Figures } from "../../contract/stats.ts";
import type { PastAttempt } from "../../store/history.ts";

/** Running totals of agent attempts. */
export class Tally {
  #attempts = 0;
  #priced = 0;
  #unknown = 0;
  #cost = 0;
  #inputTokens = 0;
  #outputTokens = 0;
  #judged = 0;
  #workMs = 0;
  #firstTries = 0;
  #firstTryPasses = 0;

  add(attempt: PastAttempt): void {
    this.#attempts++;
    if (attempt.cost_usd !== null) this.#priced++;
    if (attempt.cost_usd === null || attempt.cost_incomplete) this.#unknown++;
    this.#cost += attempt.cost_usd ?? 0;
    this.#inputTokens += attempt.input_tokens ?? 0;
    this.#outputTokens += attempt.output_tokens ?? 0;
    // An attempt cut short cost money, but says nothing of how good or how fast the agent is.
    if (attempt.state !== "succeeded" && attempt.state !== "failed") return;
    this.#judged++;
    this.#workMs += Math.max(0, attempt.work_ms!);
    // Without a check, a pass would be only the agent's word.
    if (attempt.is_retry || !attempt.checked_by) return;
    this.#firstTries++;
    if (attempt.state === "succeeded") this.#firstTryPasses++;
  }

  figures(): Figures {
    return {
      attempts: this.#attempts,
      cost_usd: this.#priced ? Number(this.#cost.toFixed(8)) : null,
      cost_unknown: this.#unknown,
      input_tokens: this.#inputTokens,
      output_tokens: this.#outputTokens,
      first_tries: this.#firstTries,
      first_try_passes: this.#firstTryPasses,
      first_try_rate: this.#firstTries ? this.#firstTryPasses / this.#firstTries : null,
      mean_duration_ms: this.#judged ? Math.round(this.#workMs / this.#judged) : null,
    };
  }
}

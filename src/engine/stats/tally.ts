import type { Figures, Share, TurnSpend } from "../../contract/stats.ts";
import type { PastRun } from "../../store/history.ts";

/** What some runs used. */
class Usage {
  #runs = 0;
  #unknown = 0;
  #cost: number | null = null;
  readonly tokens = { input_tokens: 0, output_tokens: 0 };

  add(run: PastRun): void {
    this.#runs++;
    if (run.cost_usd === null || run.cost_incomplete) this.#unknown++;
    if (run.cost_usd !== null) this.#cost = (this.#cost ?? 0) + run.cost_usd;
    this.tokens.input_tokens += run.input_tokens ?? 0;
    this.tokens.output_tokens += run.output_tokens ?? 0;
  }

  share(): Share {
    const cost_usd = this.#cost && Number(this.#cost.toFixed(8));
    return { runs: this.#runs, cost_usd, cost_unknown: this.#unknown };
  }
}

const bySpender = () => ({ task: new Usage(), chat: new Usage(), subagent: new Usage() });

/** Running totals of the ledger's entries. */
export class Tally {
  readonly #all = new Usage();
  readonly #shares = bySpender();
  readonly #ended = bySpender();
  #judged = 0;
  #workMs = 0;
  #firstTries = 0;
  #firstTryPasses = 0;

  add(run: PastRun): void {
    this.#all.add(run);
    this.#shares[run.spender].add(run);
    if (run.state !== "running") this.#ended[run.spender].add(run);
    if (run.spender === "task") this.#judge(run);
  }

  #judge(attempt: PastRun): void {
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
    const { task, chat, subagent } = this.#shares;
    const { runs: attempts, ...cost } = this.#ended.task.share();
    return {
      spend: {
        ...this.#all.share(),
        ...this.#all.tokens,
        tasks: task.share(),
        chats: chat.share(),
        subagents: subagent.share(),
      },
      attempts,
      ...cost,
      ...this.#ended.task.tokens,
      first_tries: this.#firstTries,
      first_try_passes: this.#firstTryPasses,
      first_try_rate: this.#firstTries ? this.#firstTryPasses / this.#firstTries : null,
      mean_duration_ms: this.#judged ? Math.round(this.#workMs / this.#judged) : null,
    };
  }

  endedTurns(of: "chat" | "subagent"): TurnSpend {
    const { runs: turns, ...cost } = this.#ended[of].share();
    return { turns, ...cost, ...this.#ended[of].tokens };
  }
}

import { VincentError } from "../../base/errors.ts";
import { faultOf } from "../core/errors.ts";

interface Asked {
  label: string;
  field?: string;
}

type Answered = Asked & { answer: unknown };

interface Refusal {
  answer: unknown;
  fault: string;
}

/** Takes a command back to the prompt whose answer the daemon refused. */
export class Corrections {
  /** Those of the present command, in order. */
  readonly #answered: Answered[] = [];
  /** Those before the one at fault, which are not asked again. */
  #standing: Answered[] = [];
  #refused?: Answered & Refusal;

  /** `show` asks, with what was wrong the last time. */
  async answer<Answer>(
    asked: Asked,
    show: (refusal?: Refusal) => Promise<Answer>,
  ): Promise<Answer> {
    const { label, field } = asked;
    const earlier = this.#standing.shift();
    // The command has taken another turn this time.
    if (earlier?.label !== label) this.#standing = [];
    const refusal = field && this.#refused?.field === field ? this.#refused : undefined;
    const answer = earlier?.label === label ? earlier.answer as Answer : await show(refusal);
    this.#answered.push({ label, field, answer });
    return answer;
  }

  /** Runs `command`, and after `restarting` again if a `field` that it asked for is refused. */
  run(command: () => unknown, restarting: () => void): unknown {
    const start = this.#answered.length;
    const result = command();
    // One that asks nothing must not become slow, which would hold up the keys.
    if (!(result instanceof Promise)) return result;
    return result.catch((error) => {
      const field = error instanceof VincentError && error.details?.field;
      const answered = this.#answered.splice(start);
      const at = answered.findLastIndex((each) => field && each.field === field);
      if (at < 0) throw error;
      this.#standing = answered.slice(0, at);
      this.#refused = { ...answered[at]!, fault: faultOf(error) };
      restarting();
      return this.run(command, restarting);
    }).finally(() => {
      this.#answered.splice(start);
      this.#standing = [];
      this.#refused = undefined;
    });
  }
}

import type { RunUsage } from "../../agents/run-types.ts";
import { rounded } from "../../agents/stream/spend.ts";
import { Stop } from "../../process/supervise.ts";
import type { RunRecord } from "../../store/runs.ts";
import type { Figures, SpendRecord } from "../../store/spend.ts";
import type { Store } from "../../store/store.ts";
import type { Job, Verdict } from "../execute.ts";
import { accountsOf, type Cap, capsOn, describeCap, isReached, tightest } from "./caps.ts";

/** Ends an agent that goes on working when a cap is reached. */
export class CapReached extends Stop {
  constructor(readonly cap: Cap) {
    super(5_000);
  }
}

export function reachedCap({ services, run }: Job): Cap | undefined {
  return capsOn(services, run).find(isReached);
}

export function stoppedBy(cap: Cap): Verdict {
  return { kind: "limited", reason: cap.reason, detail: describeCap(cap) };
}

/** Keeps the ledger and the run in step with what one process of an agent reports. */
export class Meter {
  /** As the process found it: a run that waits out an outage has several. */
  readonly #entry: SpendRecord;
  readonly #budget: ReturnType<typeof tightest>;

  constructor(private readonly job: Job) {
    const { services, services: { store }, run } = job;
    this.#entry = store.spend.ofRun(run.id) ??
      store.reserve.spendOn(() => store.spend.enter(run.id, accountsOf(store, run)));
    this.#budget = tightest(capsOn(services, run));
  }

  /** What the agent is told of money: what is left, and what the session that it resumes has used. */
  terms(resume?: string) {
    const { services: { store }, run } = this.job;
    const before = resume ? usedIn(store, run, resume) : undefined;
    const usedBefore = before &&
      {
        inputTokens: before.input_tokens,
        outputTokens: before.output_tokens,
        costUsd: before.cost_usd,
      };
    return { budgetUsd: this.#budget?.leftUsd, usedBefore };
  }

  /** The cap whose remainder the agent was given, and has spent. */
  spentCap(): Cap {
    const { cap, leftUsd } = this.#budget!;
    return reachedCap(this.job) ?? { ...cap, spent: cap.spent + leftUsd };
  }

  /** The run's figures, once this process has used `usage`. */
  figures(usage: RunUsage): Figures {
    const add = (earlier: number | null, now: number | null) =>
      earlier === null ? now : rounded(earlier + (now ?? 0));
    const { input_tokens, output_tokens, cost_usd, cost_incomplete } = this.#entry;
    return {
      input_tokens: add(input_tokens, usage.inputTokens),
      output_tokens: add(output_tokens, usage.outputTokens),
      cost_usd: add(cost_usd, usage.costUsd),
      cost_incomplete: cost_incomplete || usage.costIncomplete,
    };
  }

  record(usage: RunUsage): void {
    const figures = this.figures(usage);
    this.#write(figures);
    this.job.save(figures);
  }

  noteSession(session_id: string): void {
    this.#write({ session_id });
  }

  #write(values: Partial<SpendRecord>): void {
    const { reserve, spend } = this.job.services.store;
    reserve.spendOn(() => spend.update(this.#entry.id, values));
  }
}

/** A task and its chats continue one another's sessions. */
function usedIn(store: Store, { task_id, chat_id }: RunRecord, session: string) {
  const taskId = task_id ?? store.chats.get(chat_id!)?.linked_task_id ?? null;
  const task = taskId === null ? undefined : store.tasks.get(taskId);
  return store.spend.inSession(session, taskId, task ? store.chatsOf(task) : [chat_id!]);
}

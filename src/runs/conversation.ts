// An agent's part in a run. It takes more than one process when a message interrupts the agent,
// its session turns out to be lost, or its service is away.
import { headBytes } from "../base/text.ts";
import { Delivery } from "./messages/delivery.ts";
import { oneLine } from "../display/text.ts";
import { gitDirOf } from "../git/progress.ts";
import type { MessageRecord } from "../store/messages.ts";
import type { Workplace } from "../workspaces/place/workplace.ts";
import { runAgent, type Session } from "./agent.ts";
import { betweenCheckpoints } from "./checkpoints.ts";
import type { Job, Report, Verdict } from "./execute.ts";
import { GAVE_UP, OUTAGE_PAUSES_MS, waitOutOutage } from "./outage.ts";
import { reachedCap, stoppedBy } from "./spend/meter.ts";

export interface Conversation extends Session {
  /** The prompt for a new session in place of `resume`. Without it, losing that fails the run. */
  afresh?(): Promise<string>;
  /** Whether it takes the messages for its task or chat. */
  listens?: boolean;
  /** Messages that a new session is given, though another may have had them. */
  retold?: MessageRecord[];
  /** Messages that `resume` lacks: other sessions had them, or they went with a pod. */
  missed?: MessageRecord[];
  /**
   * For a run with no queue to go back to, which then waits out an outage itself. It is called when
   * the run's `status_message` has changed.
   */
  onOutage?(): void;
}

type Opening = Pick<Conversation, "prompt" | "resume" | "missed">;

const READ_THIS = "The user has more to say. If you were interrupted for it, any command " +
  "under way was ended. Take it into account, and finish your work.";

const BEGUN_BEFORE = "An earlier run of yours began on this, and what it changed is in the files.";

const AFTER_OUTAGE = "An outage of your service cut you short. Carry on with the message below, " +
  "and do not repeat what you have already done.";

export async function runConversation(
  job: Job,
  workplace: Workplace,
  conversation: Conversation,
): Promise<Report> {
  const reached = reachedCap(job);
  if (reached) return { verdict: stoppedBy(reached) };
  const talk = () => new Talk(job, workplace, conversation).run();
  return await betweenCheckpoints(job, workplace.workspace, talk);
}

/** Puts on record which session a run goes on with. */
export function noteSession(job: Job, note: string, session_id: string | null): void {
  job.transcript.record("session", { note });
  job.save({ session_note: note, session_id });
}

class Talk {
  #opening: Opening;
  #facts: Report["facts"] = {};
  #outages = 0;

  constructor(
    private readonly job: Job,
    private readonly workplace: Workplace,
    private readonly conversation: Conversation,
  ) {
    const { prompt, resume, missed } = conversation;
    this.#opening = { prompt, resume, missed };
  }

  async run(): Promise<Report> {
    const { job, workplace, conversation: { listens = false } } = this;
    const gitDir = await gitDirOf(job.services.git.at(workplace.workspace.path));
    for (;;) {
      using delivery = new Delivery(job, { gitDir, listens, canResume: () => this.#canResume() });
      const report = await this.#runProcess(delivery);
      const next = job.signal.aborted ? report.verdict : await this.#after(report, delivery);
      if ("kind" in next) return { verdict: next, facts: this.#facts };
      this.#opening = next;
    }
  }

  async #runProcess(delivery: Delivery): Promise<Report> {
    const { job, workplace, conversation } = this;
    const { prompt, resume, missed = [] } = this.#opening;
    const { signal, onHeard, onSteerable } = delivery;
    if (resume) {
      const { agents } = job.services;
      const env = () => workplace.environment(job.variables);
      await delivery.discount((words) => agents.holds(conversation.agent, resume, env(), words));
    }
    const said = delivery.open(prompt, resume ? missed : this.#retold());
    const tell = conversation.listens ? delivery.tell : undefined;
    const session = { ...conversation, ...said, resume, onHeard, onSteerable, tell };
    const report = await runAgent({ ...job, signal }, workplace, session);
    if (report.verdict.kind === "succeeded") onHeard();
    const [before, now] = [this.#facts, report.facts];
    this.#facts = {
      ...{ ...before, ...now },
      session_id: now?.session_id ?? (resume && before?.session_id),
      input_wait_ms: (before?.input_wait_ms ?? 0) + (now?.input_wait_ms ?? 0),
    };
    return report;
  }

  /** How the next process begins, or the verdict if there is to be none. */
  async #after({ verdict, facts }: Report, delivery: Delivery): Promise<Opening | Verdict> {
    const session = facts?.session_id;
    const isCut = verdict.kind === "ended" && delivery.hasInterrupted;
    if (isCut || (verdict.kind === "succeeded" && delivery.isAnyLeft)) {
      if (!delivery.isHeard) return this.#opening;
      if (session && await this.#canResume()) return { prompt: READ_THIS, resume: session };
      return await this.#afresh() ?? this.#opening;
    }
    if (verdict.kind === "failed" && this.#opening.resume && isLost(verdict.reason, session)) {
      const next = await this.#afresh();
      if (next) noteSession(this.job, `a new session, as the last is lost: ${why(verdict)}`, null);
      return next ?? verdict;
    }
    const { onOutage, prompt } = this.conversation;
    if (verdict.kind !== "limited" || verdict.reason !== "service_unavailable" || !onOutage) {
      return verdict;
    }
    const pauseMs = OUTAGE_PAUSES_MS[this.#outages++];
    if (!pauseMs) return { ...verdict, detail: `${verdict.detail}\n${GAVE_UP}` };
    await waitOutOutage(this.job, pauseMs, onOutage);
    if (this.job.signal.aborted) return { kind: "ended" };
    // Some CLIs save a session only with its first answer.
    const isSaved = session && facts.output_tokens && await this.#canResume();
    return isSaved ? { prompt: `${AFTER_OUTAGE}\n\n${prompt}`, resume: session } : this.#opening;
  }

  async #afresh(): Promise<Opening | undefined> {
    const { afresh, resume, prompt } = this.conversation;
    if (!resume) return { prompt: `${prompt}\n\n${BEGUN_BEFORE}` };
    return afresh && { prompt: await afresh() };
  }

  #retold(): MessageRecord[] {
    const { services: { store }, run } = this.job;
    const own = store.messages.of(run)
      .filter(({ state, run_id }) => state === "delivered" && run_id === run.id);
    return [...this.conversation.retold ?? [], ...own];
  }

  #canResume(): Promise<boolean> {
    const { services: { agents, environments }, run } = this.job;
    return agents.canResume(this.conversation.agent, environments.callerOf(run));
  }
}

/** Not every CLI says so in words that are known, but none that has a session fails to name it. */
function isLost(reason: string, named: string | null | undefined): boolean {
  return reason === "session_lost" || (!named && ["nonzero_exit", "agent_error"].includes(reason));
}

function why({ detail }: { detail: string }): string {
  return headBytes(oneLine(detail), 300);
}

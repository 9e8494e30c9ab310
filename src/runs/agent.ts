import type { AgentIo, AgentOutcome, AgentRequest, AgentVerdict } from "../agents/run-types.ts";
import { formatDuration } from "../base/duration.ts";
import { messageOf } from "../base/errors.ts";
import { timestamp } from "../base/time.ts";
import { type Answer, type InputRequest, summarizeRequest } from "../task/input.ts";
import type { Workplace } from "../workspaces/place/workplace.ts";
import { giveAgentFiles, isOnFork } from "./agent-files.ts";
import { launchAgentIn } from "./agent-launch.ts";
import { Clock, type Countdown, Expiry, timeoutOf } from "./clock.ts";
import { issueCredential } from "./credential.ts";
import { type Job, type Report, summary, type Verdict } from "./execute.ts";
import { giveTools } from "./mcp/tools.ts";
import { CapReached, Meter, reachedCap, stoppedBy } from "./spend/meter.ts";

/** Where a request is put on record while it waits. */
export interface QuestionRecord {
  show(request: InputRequest): void;
  /** Does nothing if the wait has already been ended, as by an answer. */
  withdraw(): void;
}

type Asked = "agent" | "prompt" | "model" | "effort" | "restricted" | "onInput";

export interface Session
  extends
    Pick<AgentRequest, Asked | "resume" | "guard" | "images">,
    Pick<AgentIo, "onHeard" | "onSteerable"> {
  /** What a timeout calls it, as in "The turn". */
  name: string;
  timeoutMs: number;
  /** Whether the timeout starts afresh after each answer. */
  rewinds?: boolean;
  inputTimeoutMs: number;
  questions: QuestionRecord;
  /** By default, the workspace. */
  cwd?: string;
  /** Called as soon as its session is known. */
  onSession?(id: string): void;
  /** Gives the agent a message, if it takes any. */
  tell?(text: string): void;
}

/** One process of an agent, under its caps and clocks, which stand still while it waits for a person. */
export async function runAgent(job: Job, workplace: Workplace, session: Session): Promise<Report> {
  const reached = reachedCap(job);
  if (reached) return { verdict: stoppedBy(reached) };
  const { services: { agents, config }, transcript, onSpawn } = job;
  const { debug, defaults: { idle_timeout: idleMs } } = config();
  const { agent, restricted, timeoutMs } = session;
  using clock = new Clock(job.signal);
  const timeout = clock.limit(timeoutMs, timeoutOf(session.name, timeoutMs));
  const silence = `The agent printed nothing for ${
    formatDuration(idleMs)
  } (defaults.idle_timeout).`;
  const idle = idleMs > 0 ? clock.limit(idleMs, new Expiry("timeout", silence)) : undefined;
  const waiting = pauser(idle);
  let waitedMs = 0;

  await using access = new AsyncDisposableStack();
  const { container, workspace: { project_id: projectId } } = workplace;
  const caller = { run: job.run, projectId, restricted, contained: !!container, waiting };
  const credential = issueCredential(job.live, { ...caller, sandbox: workplace.sandbox() }, access);
  transcript.mask.add([{ name: "VINCENT_RUN", value: credential.token }]);
  const fork = isOnFork(job, workplace);
  const failure = restricted || fork ? undefined : await giveAgentFiles(job, workplace);
  const wiring = failure ??
    await giveTools(job, workplace, { ...session, fork }, credential, access);
  if ("failure" in wiring) return { verdict: judge(job, agent, wiring.failure, "") };
  const launch = await launchAgentIn(job, workplace, { ...session, ...credential }, access);
  const meter = new Meter(job);
  const request = { ...session, ...launch, ...wiring, ...meter.terms(session.resume), fork };
  const outcome = await agents.run({ ...request, debug, timeout: formatDuration(timeoutMs) }, {
    ...{ transcript, onSpawn, signal: clock.signal, limit: timeout },
    onSteerable: session.onSteerable,
    onHeard: (id) => saveIfAble(job, () => session.onHeard?.(id)),
    onActivity: () => idle?.rewind(),
    onSpend: (usage) => saveIfAble(job, () => meter.record(usage)),
    onToolCall() {
      const cap = reachedCap(job);
      if (cap) clock.end(new CapReached(cap));
    },
    onSession: (id) =>
      saveIfAble(job, () => {
        meter.noteSession(session.resume ?? id);
        job.save({ session_id: session.resume ?? id });
        session.onSession?.(session.resume ?? id);
      }),
    async ask(asked, withdrawn) {
      const since = performance.now();
      timeout.pause();
      using _waiting = waiting();
      try {
        return await ask(job, session, clock, asked, withdrawn);
      } finally {
        waitedMs += performance.now() - since;
        if (session.rewinds) timeout.rewind();
        timeout.resume();
      }
    },
  });

  saveIfAble(job, () => meter.record(outcome));
  const input_wait_ms = Math.round(waitedMs);
  const facts = { ...factsOf(outcome), ...meter.figures(outcome), input_wait_ms };
  const stop = clock.signal.reason;
  if (outcome.verdict.kind === "budget_spent") {
    return { verdict: stoppedBy(meter.spentCap()), facts };
  }
  if (stop instanceof CapReached) return { verdict: stoppedBy(stop.cap), facts };
  const verdict = judge(job, agent, outcome.verdict, outcome.text);
  if (verdict.kind === "succeeded" || !(stop instanceof Expiry)) return { verdict, facts };
  const { reason, detail } = stop;
  return { verdict: { kind: "failed", reason, detail, output: outcome.text }, facts };
}

/** Puts an agent's request to a person. If nobody answers in time, the clock ends the agent. */
async function ask(
  { services, live, transcript }: Job,
  { questions, inputTimeoutMs, tell }: Session,
  clock: Clock,
  request: InputRequest,
  withdrawn: AbortSignal,
): Promise<Answer | undefined> {
  const timeout = formatDuration(inputTimeoutMs);
  const expiry = new Expiry("input_timeout", `Nobody answered the agent within ${timeout}.`);
  using waiting = new Clock(clock.signal, withdrawn);
  using patience = new DisposableStack();
  // Where the protocol has no place for the reason of a denial, that follows as a message.
  const tellsApart = tell && request.kind === "permission" && request.verdict_only;
  const answer = await services.live.ask(live, waiting.signal, {
    show() {
      questions.show(tellsApart ? { ...request, verdict_only: undefined } : request);
      patience.use(clock.limit(inputTimeoutMs, expiry));
    },
    withdraw: questions.withdraw,
  });
  if (clock.signal.reason === expiry) transcript.record("input_timeout", { timeout });
  if (tellsApart && answer && "allow" in answer && answer.reason) {
    tell(`I denied your request (${summarizeRequest(request)}): ${answer.reason}`);
  }
  return answer;
}

/** A failure is no reason to end the agent: all of it is stored again when that is done. */
function saveIfAble({ services, run }: Job, save: () => void): void {
  try {
    save();
  } catch (error) {
    services.log.warn("cannot store a run's progress", { run: run.id, error: messageOf(error) });
  }
}

function factsOf(outcome: AgentOutcome): Report["facts"] {
  const { verdict, resultText } = outcome;
  return {
    exit_code: outcome.exitCode,
    session_id: outcome.sessionId,
    result: resultText,
    result_summary: summary(resultText || ("message" in verdict ? verdict.message : "")),
  };
}

/** Stops the idle clock until every wait that it is told of is over. */
function pauser(idle?: Countdown): () => Disposable {
  let waits = 0;
  return () => {
    waits++;
    idle?.pause();
    return {
      [Symbol.dispose]() {
        if (--waits > 0) return;
        idle?.rewind();
        idle?.resume();
      },
    };
  };
}

function judge(
  { services: { quotas } }: Job,
  agent: string,
  verdict: Exclude<AgentVerdict, { kind: "budget_spent" }>,
  text: string,
): Verdict {
  switch (verdict.kind) {
    case "succeeded":
      quotas.succeeded(agent);
      return verdict;
    case "ended":
      return { kind: "ended", output: text };
    case "failed": {
      const { message, hint, sessionLost } = verdict;
      const detail = [`${agent}: ${message}`, !sessionLost && hint].filter(Boolean).join("\n");
      const reason = sessionLost ? "session_lost" : verdict.reason;
      return { kind: "failed", reason, detail, output: text || message };
    }
    case "usage_limit": {
      const reset = timestamp(quotas.hitLimit(agent, verdict.resetsAt));
      const when = `${verdict.resetsAt ? "resets" : "may reset"} at ${reset}`;
      const detail = `${agent}: ${verdict.message}\nIts quota ${when}.`;
      return { kind: "limited", reason: "usage_limit", detail };
    }
    case "outage":
      return {
        kind: "limited",
        reason: "service_unavailable",
        detail: `${agent}: ${verdict.message}`,
      };
  }
}

import { messageOf } from "../../base/errors.ts";
import { headBytes } from "../../base/text.ts";
import { after } from "../../base/timer.ts";
import { HOST_PLACE } from "../../process/place.ts";
import { type Exit, exitCode, type Spawned, Stop, supervise } from "../../process/supervise.ts";
import { OutputRecorder } from "../../process/transcript/output.ts";
import { type Channel, type Reader, RESULT_TEXT_LIMIT, type Turn } from "../adapter.ts";
import type { Agent } from "../registry.ts";
import type { AgentFailure, AgentIo, AgentOutcome, AgentVerdict, RunUsage } from "../run-types.ts";
import type { Json } from "../stream/json.ts";
import { PendingQuestions } from "./pending-questions.ts";
import { StdoutRecorder } from "./stdout.ts";
import { judge, unavailable } from "./verdict.ts";

/** How long an interrupted agent may take to give its result. */
const WIND_DOWN_MS = 1000;

/** One process of any agent, from its spawn to its outcome. */
export class AgentRun {
  readonly #reader: Reader;
  readonly #stdout: StdoutRecorder;
  readonly #stderr: OutputRecorder;
  readonly #questions: PendingQuestions;
  /** Ends the process. It is also aborted once the process has exited. */
  readonly #stop = new AbortController();
  /** Aborts as soon as there is any reason to stop. */
  readonly #over: AbortSignal;
  /** The messages that have been sent since the prompt, and not yet heard. */
  readonly #unheard = new Set<number>();
  #spawned = false;
  #stdin?: Spawned;
  #interruption?: string;
  #listener?: (message: Json) => void;
  #deadline?: Disposable;
  #abandoned?: AgentFailure;
  #reminder?: string;
  #reminding?: Disposable;
  #toldUsage?: string;
  #toldSession?: string;

  constructor(
    private readonly agent: Agent,
    private readonly turn: Turn,
    private readonly io: AgentIo,
    private readonly waits: { lingerMs: number; remindMs: number },
  ) {
    this.#reader = agent.adapter.reader(turn);
    this.#stdout = new StdoutRecorder(io.transcript, this.#reader);
    this.#stderr = new OutputRecorder(io.transcript, "run");
    this.#over = AbortSignal.any([io.signal, io.transcript.signal, this.#stop.signal]);
    this.#questions = new PendingQuestions(io, turn.onInput, this.#over);
  }

  async run(): Promise<AgentOutcome> {
    if (this.#over.aborted) this.#end();
    this.#over.addEventListener("abort", () => this.#windDown());
    const { place = HOST_PLACE, marker } = this.turn;
    let exit: Exit;
    try {
      exit = await this.#supervise();
      // An agent that left by itself when interrupted has not taken its children along.
      if (exit.kind === "exited" && this.#over.aborted) await place.endLeftovers(marker);
    } finally {
      this.#end();
      this.#deadline?.[Symbol.dispose]();
      this.#reminding?.[Symbol.dispose]();
    }
    this.#stdout.end();
    this.#stderr.end();
    await this.#questions.settled();
    const { result, sessionId } = this.#reader.report();
    return {
      verdict: this.#verdict(exit),
      exitCode: exitCode(exit, place),
      resultText: headBytes(result?.text ?? "", RESULT_TEXT_LIMIT),
      text: this.#stdout.prose.text,
      ...this.#usage(),
      ...sessionId && { sessionId },
    };
  }

  #usage(): RunUsage {
    const { finished, awaitsShells } = this.#reader;
    const { input_tokens, output_tokens, cost_usd } = this.#reader.report().spend;
    const whole = (count?: number) => count === undefined ? null : Math.round(count);
    return {
      inputTokens: whole(input_tokens),
      outputTokens: whole(output_tokens),
      costUsd: cost_usd ?? null,
      costIncomplete: this.#spawned && (cost_usd === undefined || !(finished || awaitsShells)),
    };
  }

  #tellProgress(): void {
    const { sessionId } = this.#reader.report();
    if (sessionId && sessionId !== this.#toldSession) this.io.onSession?.(sessionId);
    this.#toldSession = sessionId;
    const usage = this.#usage();
    const figures = JSON.stringify(usage);
    if (figures !== this.#toldUsage) this.io.onSpend(usage);
    this.#toldUsage = figures;
  }

  #supervise(): Promise<Exit> {
    const { agent, turn, io } = this;
    const env = { ...turn.env, ...agent.adapter.env?.(turn) };
    const { cwd, marker, place, model, effort, restricted } = turn;
    const argv = [...agent.command, ...agent.adapter.args(turn)];
    if (turn.debug) {
      const settings = {
        cwd,
        model,
        effort,
        restricted,
        on_input: turn.onInput,
        timeout: turn.timeout,
      };
      io.transcript.record("debug", { argv, ...settings });
    }
    return supervise({ argv, cwd, env, marker, place }, {
      signal: this.#stop.signal,
      limit: io.limit,
      stdin: true,
      isSwept: true,
      onSpawn: (process) => {
        io.onSpawn(process.pid);
        this.#spawned = true;
        this.#tellProgress();
        this.#stdin = process;
        this.#listener = (agent.adapter.converse ?? sendPrompt)(turn, this.#channel());
      },
      onOutput: (stream, chunk) => {
        io.onActivity();
        if (stream === "stdout") this.#hear(chunk);
        else this.#stderr.write(stream, chunk);
      },
    });
  }

  #hear(chunk: Uint8Array): void {
    const heard = this.#stdout.write(chunk);
    this.#tellProgress();
    for (const { message, final, isAnswer } of heard) {
      this.#listener?.(message);
      if (isAnswer) this.io.onHeard?.();
      if (final) this.#closeStdin();
    }
    if (!this.#reader.finished && heard.some(({ callsTool }) => callsTool)) this.io.onToolCall?.();
    this.#watchShells();
    if (this.#over.aborted) {
      if (this.#reader.finished) this.#end();
    } else if (this.#reader.finished) {
      this.#deadline ??= after(this.waits.lingerMs, () => this.#end());
    } else {
      this.#deadline?.[Symbol.dispose]();
      this.#deadline = undefined;
    }
  }

  /** A server that the agent forgot would hold the run until its timeout. */
  #watchShells(): void {
    if (this.#reader.awaitsShells) {
      this.#reminding ??= after(this.waits.remindMs, () => {
        if (this.#reminder) this.#stdin?.write(this.#reminder);
        this.#reminder = undefined;
      });
    } else {
      this.#reminding?.[Symbol.dispose]();
      this.#reminding = undefined;
    }
  }

  #windDown(): void {
    const { reason } = this.#over;
    const busy = !this.#stop.signal.aborted && !this.#reader.finished;
    if (!busy || !this.#stdin || !this.#interruption) return this.#end();
    this.#stdin.write(this.#interruption);
    const patience = Math.min(WIND_DOWN_MS, reason instanceof Stop ? reason.graceMs : Infinity);
    this.#deadline = after(patience, () => this.#end());
  }

  /** The caller's reason is passed on, because it sets the time from SIGTERM to SIGKILL. */
  #end(): void {
    this.#stop.abort(this.#over.reason);
  }

  #channel(): Channel {
    return {
      signal: this.#over,
      send: (text) => this.#stdin?.write(text),
      close: () => this.#closeStdin(),
      interruptWith: (text) => this.#interruption = text,
      steerWith: (encode) =>
        this.io.onSteerable?.((message) => {
          this.#unheard.add(message.id);
          if (!this.#over.aborted) this.#stdin?.write(encode(message));
        }),
      heard: (id) => {
        if (id !== undefined) this.#unheard.delete(id);
        this.io.onHeard?.(id);
      },
      remindWith: (text) => this.#reminder = text,
      ask: async (request, withdrawn) => {
        try {
          if (this.#stdin) return await this.#questions.ask(request, withdrawn);
          const error = "the agent asked after its final result, when it could no longer be told";
          this.io.transcript.record("input_response_failed", { error });
        } catch (error) {
          this.#abandon({ reason: "internal_error", message: messageOf(error) });
        }
      },
      abandon: (failure) => this.#abandon(failure),
    };
  }

  #closeStdin(): void {
    if (this.#unheard.size > 0) return;
    this.#stdin?.closeStdin();
    this.#stdin = undefined;
  }

  #abandon(failure: Omit<AgentFailure, "kind">): void {
    if (this.#over.aborted) return;
    this.#abandoned = { kind: "failed", ...failure };
    const kind = failure.reason === "input_protocol_error" ? failure.reason : "error";
    this.io.transcript.record(kind, { error: failure.message });
    this.#end();
  }

  #verdict(exit: Exit): AgentVerdict {
    const { fault } = this.io.transcript;
    if (this.io.signal.aborted && this.#over.reason === this.io.signal.reason) {
      return { kind: "ended" };
    }
    if (this.#abandoned) return this.#abandoned;
    if (fault) return { kind: "failed", ...fault };
    if (exit.kind === "unstartable") return unavailable(this.agent, exit.message);
    return judge(this.agent, this.turn, this.#reader, {
      code: exit.kind === "exited" ? exit.code : null,
      stderr: this.#stderr.stderr,
      cut: this.#stdout.cut,
      now: Date.now(),
    });
  }
}

function sendPrompt(turn: Turn, channel: Channel): undefined {
  channel.send(turn.prompt);
  channel.close();
}

import type { InputRequest } from "../../task/input.ts";
import type { InputPolicy } from "../../workflow/model.ts";
import type { Reply } from "../adapter.ts";
import type { AgentIo } from "../run-types.ts";
import { oneLine } from "../stream/summaries.ts";

const UNATTENDED = {
  question: "no user is available; decide with your best judgment",
  permission: "no user is available; permission denied",
};

/** Puts an agent's requests to a person one at a time, and records what became of each. */
export class PendingQuestions {
  #queue: Promise<unknown> = Promise.resolve();

  /** `over` aborts when the process is being ended, or has exited. */
  constructor(
    private readonly io: AgentIo,
    private readonly policy: InputPolicy,
    private readonly over: AbortSignal,
  ) {}

  async ask(request: InputRequest, withdrawn: AbortSignal): Promise<Reply | undefined> {
    const shown = this.io.transcript.mask.data(request);
    if (this.policy === "deny") return this.#turnAway(shown);
    const reply = this.#queue.then(() => this.#put(shown, withdrawn));
    this.#queue = reply.catch(() => {});
    return inAgentsWords(await reply, shown, request);
  }

  /** Resolves when no request is left open. */
  async settled(): Promise<void> {
    await this.#queue;
  }

  #turnAway(request: InputRequest): Reply {
    const response = UNATTENDED[request.kind];
    this.#announce(request, "deny");
    this.io.transcript.record("input_response", {
      source: "auto_deny",
      ...request.kind === "permission" && { allow: false },
      response,
    });
    return { unattended: response };
  }

  async #put(request: InputRequest, withdrawn: AbortSignal): Promise<Reply | undefined> {
    const moot = AbortSignal.any([withdrawn, this.over]);
    if (moot.aborted) return undefined;
    this.#announce(request, "wait");
    const answer = await this.io.ask(request, moot);
    const { transcript } = this.io;
    if (answer && !moot.aborted) {
      transcript.record("input_response", { source: "human", ...answer });
      return answer;
    }
    if (answer) {
      transcript.record("input_response_failed", { error: "the agent had stopped waiting" });
    } else if (withdrawn.aborted && !this.over.aborted) {
      transcript.record("input_request_withdrawn", {});
    } else {
      const reason = this.io.signal.aborted ? "the run was ended" : "the agent exited";
      transcript.record("input_request_aborted", { reason });
    }
    return undefined;
  }

  #announce(request: InputRequest, policy: "wait" | "deny"): void {
    const summary = request.kind === "question"
      ? request.questions.map((question) => question.text).join(" ")
      : `${request.permission.tool}: ${request.permission.summary}`;
    this.io.transcript.record("input_request", {
      kind: request.kind,
      summary: oneLine(summary),
      policy,
    });
  }
}

/** An answer names questions and options as they were shown, which may be masked. */
function inAgentsWords(reply: Reply | undefined, shown: InputRequest, asked: InputRequest) {
  if (!reply || !("answers" in reply) || shown.kind !== "question" || asked.kind !== "question") {
    return reply;
  }
  const answers = shown.questions.flatMap(({ text, options = [] }, at) => {
    const [question, given] = [asked.questions[at]!, reply.answers[text]];
    const original = (label: string) => question.options?.[options.indexOf(label)] ?? label;
    if (given === undefined) return [];
    return [[question.text, Array.isArray(given) ? given.map(original) : original(given)]];
  });
  return { answers: Object.fromEntries(answers) };
}

interface Question {
  text: string;
  header?: string;
  options?: string[];
  /** What the agent says of each option, in the same order. */
  descriptions?: string[];
  multi_select?: boolean;
}

/** What a live agent asks of a person. `raw` is the agent's own JSON. */
export type InputRequest =
  | { kind: "question"; questions: Question[]; raw?: unknown }
  | PermissionRequest;

export interface PermissionRequest {
  kind: "permission";
  permission: { tool: string; summary: string };
  /** The agent cannot be told the reason of a denial. */
  verdict_only?: boolean;
  raw?: unknown;
}

export type Answer = { answers: Record<string, string | string[]> } | {
  allow: boolean;
  reason?: string;
};

/** The request in a few words, for events and transcripts. */
export function summarizeRequest(request: InputRequest): string {
  if (request.kind === "question") return request.questions.map((q) => q.text).join(" / ");
  const { tool, summary } = request.permission;
  return summary ? `${tool}: ${summary}` : tool;
}

interface Reply {
  answers?: Record<string, string | string[]>;
  allow?: boolean;
  reason?: string;
}

/** The answer that `reply` gives to `request`, or why it is none. */
export function readAnswer(request: InputRequest, reply: Reply): Answer | { fault: string } {
  if (request.kind === "permission") return readVerdict(request, reply);
  const { answers, allow, reason } = reply;
  if (allow !== undefined || reason !== undefined || answers === undefined) {
    return { fault: "the agent asks a question: send answers, keyed by each question's text" };
  }
  const fault = answersFault(request.questions, new Map(Object.entries(answers)));
  return fault ? { fault } : { answers };
}

function readVerdict(request: PermissionRequest, { answers, allow, reason }: Reply) {
  if (allow === undefined || answers !== undefined) {
    return { fault: "the agent asks for a permission: send allow (true or false) and no answers" };
  }
  if (!reason?.trim()) return { allow };
  if (allow) return { fault: "a reason goes only with a denial: send allow false, or no reason" };
  if (request.verdict_only) {
    return { fault: "this agent cannot be told a reason: send allow alone" };
  }
  return { allow, reason };
}

function answersFault(questions: Question[], answers: Map<string, string | string[]>) {
  const stray = [...answers.keys()].find((text) => !questions.some((q) => q.text === text));
  if (stray !== undefined) return `the agent did not ask ${JSON.stringify(stray)}`;
  for (const { text, multi_select } of questions) {
    const values = [answers.get(text) ?? []].flat();
    if (values.length === 0 || values.some((value) => value.trim() === "")) {
      return `the question ${JSON.stringify(text)} needs a non-empty answer`;
    }
    if (values.length > 1 && !multi_select) {
      return `the question ${JSON.stringify(text)} takes one answer, not ${values.length}`;
    }
  }
}

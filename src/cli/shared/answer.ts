import type { Command } from "commander";
import { printedId } from "../../base/chat-id.ts";
import { conflict, invalid, messageOf } from "../../base/errors.ts";
import { type State, statePhrase } from "../../display/states.ts";
import { staleDecision } from "../../task/decision.ts";
import { type Answer, type InputRequest, readAnswer } from "../../task/input.ts";
import { readText } from "../input/files.ts";
import { each, pair, requireOne } from "../input/values.ts";
import { JSON_FLAG, type JsonOption } from "../output/messages.ts";
import { DECISION_FLAG, type DecisionOption } from "./review-options.ts";

type Noun = "task" | "chat";

export interface AnswerOptions extends JsonOption, DecisionOption {
  answer?: [string, string][];
  allow?: boolean;
  deny?: boolean;
  reason?: string;
  body?: string;
}

/** A task or a chat. */
interface Asker {
  id: number;
  state: State;
  decision: string;
  pending_input?: InputRequest;
}

export function withAnswer(noun: Noun, command: Command): Command {
  return command
    .option("--answer <n=value>", `answer question n of \`${noun} show\` (repeatable)`, each(pair))
    .option("--allow", "grant the permission")
    .option("--deny", "refuse it")
    .option("--reason <text>", "with --deny: why not, or what the agent should do instead")
    .option("--body <file>", "send this JSON as the answer; - is standard input")
    .option(...DECISION_FLAG)
    .option(...JSON_FLAG);
}

/** The body that the options stand for. */
export async function answerBody(noun: Noun, options: AnswerOptions, read: () => Promise<Asker>) {
  const { answer, allow, deny, reason, body: file, decision } = options;
  requireOne({ "--answer": answer, "--allow": allow, "--deny": deny, "--body": file });
  if (reason !== undefined && !deny) throw invalid("--reason goes only with --deny");
  if (file !== undefined) return withDecision(await readText(file), decision);
  const asker = await read();
  if (decision !== undefined && decision !== asker.decision) throw staleDecision(noun, asker);
  // The questions were numbered by this request, so the answer is for no later one.
  return { ...compose(noun, asker, options), decision: asker.decision };
}

function withDecision(json: string, decision: string | undefined): string {
  if (decision === undefined) return json;
  let body: { decision?: unknown } | null;
  try {
    body = JSON.parse(json);
  } catch (error) {
    throw invalid(`--body is not JSON: ${messageOf(error)}`);
  }
  if ((body?.decision ?? decision) !== decision) {
    throw invalid("--body and --decision name different decisions: give one");
  }
  return JSON.stringify({ ...body, decision });
}

function compose(noun: Noun, asker: Asker, { answer, allow, reason }: AnswerOptions): Answer {
  const { id, pending_input: request, state } = asker;
  if (!request) {
    throw conflict(
      `${noun} ${printedId(noun, id)} is ${statePhrase(state)}, and has asked nothing`,
    );
  }
  const refuse = (message: string) =>
    invalid(message, {
      hint: `Read the request with: vincent ${noun} show ${printedId(noun, id)}`,
    });
  if (request.kind === "permission") {
    if (answer) throw refuse("the agent asks for a permission: give --allow or --deny");
    if (reason?.trim() && request.verdict_only) {
      throw refuse("this agent cannot be told a reason: give --deny alone");
    }
    return { allow: allow ?? false, reason };
  }
  if (!answer) throw refuse("the agent asks a question: give --answer N=VALUE");

  const { questions } = request;
  const stray = answer.find(([number]) => !/^\d+$/.test(number) || !questions[Number(number) - 1]);
  if (stray) {
    throw refuse(`there is no question ${stray[0]}: they go from 1 to ${questions.length}`);
  }
  const answers = Object.fromEntries(questions.map((question, index) => {
    const values = answer.filter(([number]) => Number(number) === index + 1).map(([, v]) => v);
    return [question.text, values.length === 1 && !question.multi_select ? values[0]! : values];
  }));
  const read = readAnswer(request, { answers });
  if ("fault" in read) throw refuse(read.fault);
  return read;
}

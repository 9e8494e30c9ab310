import { chatRef } from "../../base/chat-id.ts";
import type { Body } from "../../contract/operations.ts";
import type { Client } from "../../client/client.ts";
import { watch } from "../../client/watch.ts";
import type { Chat, Turn } from "../../contract/chats/chats.ts";
import { whyTurnFailed } from "../../display/chat.ts";
import { roughly } from "../../display/format.ts";
import { stderr, stdout } from "../../display/terminal.ts";
import { indented, paint, type Text } from "../../display/text.ts";
import { EXIT } from "../command.ts";
import { catchInterruption } from "../live/interruption.ts";
import {
  type JsonOption,
  printError,
  printJson,
  warn,
  warnIfDisconnected,
} from "../output/messages.ts";
import { answerFlags, requestLines } from "../task/attention.ts";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 100;

/** Sends a message, waits for the turn and prints its answer. `shape` gives what `--json` prints. */
export async function converse(
  client: Client,
  id: number,
  body: Body<"chat_send">,
  { json }: JsonOption,
  shape: (turn: Turn, chat: Chat) => unknown = (turn) => turn,
): Promise<number> {
  using interruption = catchInterruption();
  const { signal } = interruption;
  const sent = await client.call("chat_send", { id, body });
  const ended = await waitForEnd(client, sent, signal, !json).catch((error) => {
    if (!signal.aborted) throw error;
  });
  if (!ended) {
    stderr.line(`The turn goes on. Follow it: vincent chat transcript ${chatRef(id)} -f`);
    stderr.line(`Or stop it: vincent chat cancel ${chatRef(id)}`);
    return EXIT.interrupted;
  }
  const { turn, chat } = ended;
  if (json) printJson(shape(turn, chat));
  if (turn.state !== "done") {
    printError(whyTurnFailed(turn));
    return EXIT.refused;
  }
  if (!json) stdout.lines(indented(turn.result_text ?? "", ""));
  return EXIT.ok;
}

async function waitForEnd(client: Client, sent: Turn, signal: AbortSignal, animated: boolean) {
  const id = sent.chat_id;
  let asked: string | undefined;
  const draw = () => stderr.transient(spinner(sent, asked !== undefined));
  const frames = animated && stderr.isSmart ? setInterval(draw, FRAME_MS) : undefined;
  let status: string | undefined;
  const types = ["chat.state_changed", "chat.turn_changed"];
  const options = { types, signal, onNotice: warnIfDisconnected };
  try {
    return await watch(client, options, async () => {
      const { chat, turns } = await client.call("chat_get", { id, signal });
      const turn = turns.find(({ id }) => id === sent.id)!;
      if (turn.state !== "running") return { chat, turn };
      const request = chat.pending_input && chat.decision;
      if (request && request !== asked) stderr.lines(pendingLines(chat));
      asked = request;
      if (turn.status_message && turn.status_message !== status) warn(turn.status_message);
      status = turn.status_message;
    });
  } finally {
    clearInterval(frames);
    stderr.write("");
  }
}

function spinner({ started_at }: Turn, isAsking: boolean): Text {
  const ms = Math.max(0, Date.now() - Date.parse(started_at));
  const frame = SPINNER[Math.floor(ms / FRAME_MS) % SPINNER.length];
  const time = roughly(Math.max(1, Math.floor(ms / 1000)) * 1000);
  return [paint.cyan(frame), paint.dim(isAsking ? " waiting for an answer" : ` working, ${time}`)];
}

/** What the agent asks, and how to answer it. */
export function pendingLines({ id, decision, pending_input: request }: Chat): Text[] {
  if (!request) return [];
  const flags = request.kind === "question" ? answerFlags(request) : "--allow (or --deny)";
  const reply = `vincent chat answer ${chatRef(id)} ${flags} --decision ${decision}`;
  return [...requestLines(request), paint.dim(`Reply with: ${reply}`)];
}

import type { InputRequest } from "../../../task/input.ts";
import type { Channel, Reply, Turn } from "../../adapter.ts";
import type { Image, Steer } from "../../run-types.ts";
import { type Json, jsonLine, object, objects, string } from "../../stream/json.ts";
import { mainArgument, oneLine } from "../../stream/summaries.ts";

const INTERRUPT = jsonLine({
  type: "control_request",
  request_id: "interrupt",
  request: { subtype: "interrupt" },
});

const REMINDER = "This run cannot end while commands that you started in the background are " +
  "running. Stop any that will not end by itself, such as a server or a watcher, and give your " +
  "final message again. If you are waiting for one to finish, just say so.";

/** With a `uuid`, a version that takes messages mid-run says how far it has got with this one. */
function userMessage(text: string, images: Image[] = [], uuid?: string): string {
  const pictures = images.map(({ mediaType, base64 }) => (
    { type: "image", source: { type: "base64", media_type: mediaType, data: base64 } }
  ));
  const content = [{ type: "text", text }, ...pictures];
  return jsonLine({ type: "user", uuid, message: { role: "user", content } });
}

/** Sends the prompt, and gives a listener that lets more be sent and tells when each is heard. */
function speak({ prompt, images }: Turn, channel: Channel): (message: Json) => void {
  const ofPrompt = crypto.randomUUID();
  const ids = new Map<unknown, number>();
  channel.send(userMessage(prompt, images, ofPrompt));
  const encode = ({ id, text, images }: Steer) => {
    const uuid = crypto.randomUUID();
    ids.set(uuid, id);
    return userMessage(text, images, uuid);
  };
  return ({ type, subtype, state, command_uuid: uuid }) => {
    if (subtype === "init") channel.heard();
    if (type !== "command_lifecycle" || state !== "started") return;
    if (uuid === ofPrompt) channel.steerWith(encode);
    else if (ids.has(uuid)) channel.heard(ids.get(uuid));
  };
}

/** Sends the prompt, then answers Claude Code's control requests. */
export function converse(turn: Turn, channel: Channel): (message: Json) => void {
  if (turn.input !== "supported") {
    channel.send(turn.prompt);
    channel.close();
    return () => {};
  }
  const follow = speak(turn, channel);
  channel.remindWith(userMessage(REMINDER));
  const open = new Map<string, AbortController>();

  async function answer(id: string, request: InputRequest, input: Json): Promise<void> {
    const withdrawal = new AbortController();
    open.set(id, withdrawal);
    // Leaving plan mode is the one thing that full-auto still asks leave for.
    const granted = !turn.restricted && request.kind === "permission" &&
      request.permission.tool === "ExitPlanMode";
    const reply = granted ? { allow: true } : await channel.ask(request, withdrawal.signal);
    open.delete(id);
    if (!reply) return;
    channel.send(jsonLine({
      type: "control_response",
      response: { subtype: "success", request_id: id, response: decision(request, input, reply) },
    }));
  }

  return (message) => {
    follow(message);
    const id = string(message.request_id);
    if (object(message.message).usage) channel.interruptWith(INTERRUPT);
    if (message.type === "control_cancel_request") open.get(id)?.abort();
    if (message.type !== "control_request") return;
    const request = readRequest(object(message.request));
    if (id && request) return void answer(id, request, object(object(message.request).input));
    channel.abandon({
      reason: "input_protocol_error",
      message: `made a request that cannot be read: ${oneLine(JSON.stringify(message))}`,
      hint: "Compare its version with the tested one in `vincent agents`",
    });
  };
}

function readRequest(raw: Json): InputRequest | undefined {
  const tool = string(raw.tool_name);
  if (raw.subtype !== "can_use_tool" || !tool) return undefined;
  if (tool !== "AskUserQuestion") {
    const summary = oneLine(mainArgument(raw.input) || string(raw.description));
    return { kind: "permission", permission: { tool, summary }, raw };
  }
  const questions = objects(object(raw.input).questions).map((question) => {
    const header = string(question.header);
    const offered = objects(question.options).filter(({ label }) => string(label));
    const options = offered.map(({ label }) => string(label));
    const descriptions = offered.map(({ label, description }) =>
      description === label ? "" : string(description)
    );
    return {
      text: string(question.question),
      ...header && { header },
      ...options.length > 0 && { options },
      ...descriptions.some(Boolean) && { descriptions },
      ...question.multiSelect === true && { multi_select: true },
    };
  });
  const readable = questions.length > 0 && questions.every(({ text }) => text);
  return readable ? { kind: "question", questions, raw } : undefined;
}

function decision(request: InputRequest, input: Json, reply: Reply): Json {
  const allow = (extra: Json) => ({ behavior: "allow", updatedInput: { ...input, ...extra } });
  const deny = (message: string) => ({ behavior: "deny", message });
  if ("answers" in reply) return allow({ answers: reply.answers });
  if ("allow" in reply) {
    if (reply.allow) return allow({});
    return deny(`the user denied permission${reply.reason ? `, saying: ${reply.reason}` : ""}`);
  }
  return request.kind === "question"
    ? allow({ response: reply.unattended })
    : deny(reply.unattended);
}

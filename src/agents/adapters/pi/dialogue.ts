import type { Channel, Turn } from "../../adapter.ts";
import type { Image, Steer } from "../../run-types.ts";
import { type Json, jsonLine, object, objects } from "../../stream/json.ts";
import { contentText } from "../../stream/summaries.ts";

const DIALOGS: readonly unknown[] = ["select", "confirm", "input", "editor"];

function prompt(message: string, images: Image[] = []): string {
  return jsonLine({
    type: "prompt",
    message,
    images: images.map(({ mediaType, base64 }) => (
      { type: "image", mimeType: mediaType, data: base64 }
    )),
    streamingBehavior: "steer",
  });
}

/** Sends the prompt, and closes stdin when pi is done, as it would otherwise wait for another. */
export function converse(turn: Turn, channel: Channel): (message: Json) => void {
  const sent: Steer[] = [];
  let isUnderWay = false;
  // Its answer names the session.
  channel.send(jsonLine({ type: "get_session_stats" }));
  channel.send(prompt(turn.prompt, turn.images));

  function noteHeard(text: string): void {
    const at = sent.findIndex((message) => text.startsWith(message.text));
    if (at >= 0) return channel.heard(sent.splice(at, 1)[0]!.id);
    if (isUnderWay) return;
    isUnderWay = true;
    channel.interruptWith(jsonLine({ type: "abort" }));
    channel.steerWith((message) => {
      sent.push(message);
      return prompt(message.text, message.images);
    });
    channel.heard();
  }

  return (line) => {
    const { role, content } = object(line.message);
    if (line.type === "message_end" && role === "user") noteHeard(contentText(content));
    if (line.type === "extension_ui_request" && DIALOGS.includes(line.method)) {
      channel.send(jsonLine({ type: "extension_ui_response", id: line.id, cancelled: true }));
    }
    if (isSettled(line) || (!isUnderWay && startsNothing(line))) channel.close();
  };
}

/** Before `agent_settled` and `willRetry`, only an error could be followed by more. */
function isSettled({ type, willRetry, messages }: Json): boolean {
  return type === "agent_settled" ||
    (type === "agent_end" && willRetry === undefined &&
      objects(messages).at(-1)?.stopReason !== "error");
}

/** The prompt was refused, or an extension took it. */
function startsNothing({ command, success, data }: Json): boolean {
  return command === "prompt" && (success === false || object(data).disposition === "handled");
}

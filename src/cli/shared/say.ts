import type { Command } from "commander";
import { invalid } from "../../base/errors.ts";
import type { Client } from "../../client/client.ts";
import { FILE_FLAG, type FileOptions, readAttachments } from "../input/attachments.ts";
import { JSON_FLAG, type JsonOption } from "../output/messages.ts";

export interface SayOptions extends JsonOption, FileOptions {
  now?: boolean;
}

export function withMessage(command: Command): Command {
  return command
    .argument("<text...>", "what to say; - is standard input")
    .option("--now", "interrupt whatever the agent is doing")
    .option(...FILE_FLAG)
    .option(...JSON_FLAG);
}

export async function messageBody(client: Client, text: string, options: SayOptions) {
  if (!text.trim()) throw invalid("the message is blank");
  return { text, now: options.now, files: await readAttachments(options)(client) };
}

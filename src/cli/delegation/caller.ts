import { chatRef } from "../../base/chat-id.ts";
import { invalid } from "../../base/errors.ts";
import type { Client } from "../../client/client.ts";
import { A_PROJECT, PROJECT_FLAG, resolveProject } from "../input/project.ts";
import type { JsonOption } from "../output/messages.ts";

export interface CallerOptions extends JsonOption {
  project?: string;
}

export const CALLER_PROJECT_FLAG = [
  PROJECT_FLAG,
  `${A_PROJECT} (default: the calling chat's, else the current directory's)`,
] as const;

function callingChat(): number | undefined {
  const id = Deno.env.get("VINCENT_CHAT_ID");
  if (!id) return undefined;
  if (/^[1-9]\d{0,14}$/.test(id)) return Number(id);
  throw invalid("VINCENT_CHAT_ID is not a chat's id", {
    hint: "Unset it; vincent sets it itself.",
  });
}

export function coordinator(): string {
  const chat = callingChat();
  return chat ? `chat:${chat}` : `session:${Deno.env.get("VINCENT_COORDINATOR") || "default"}`;
}

export async function callerProjectId(client: Client, { project }: CallerOptions): Promise<number> {
  const id = project === undefined ? callingChat() : undefined;
  if (id) return (await client.call("chat_get", { id })).chat.project_id;
  return (await resolveProject(client, project)).id;
}

export const SUBAGENT_PROJECT_FLAG = [
  PROJECT_FLAG,
  `refuse unless it is in this project: ${A_PROJECT}`,
] as const;

/** An id names a subagent by itself, so a `--project` beside it can only be a check. */
export async function assertInProject(client: Client, id: number, { project }: CallerOptions) {
  if (project === undefined) return;
  const wanted = await resolveProject(client, project);
  const { chat } = await client.call("chat_get", { id });
  if (chat.project_id !== wanted.id) {
    throw invalid(`chat ${chatRef(id)} is not in project ${wanted.name}`);
  }
}

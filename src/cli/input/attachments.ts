import { readFiles } from "../../client/attachments.ts";
import type { Client } from "../../client/client.ts";
import { each } from "./values.ts";

export interface FileOptions {
  file?: string[];
}

export const FILE_FLAG = [
  "--file <path>",
  "attach a file or an image of up to 25 MiB (repeatable)",
  each(String),
] as const;

/** As `readFiles`, for the flag, which may not have been given. */
export function readAttachments({ file: paths }: FileOptions) {
  const send = paths && readFiles(paths);
  return (client: Client) => send?.(client);
}

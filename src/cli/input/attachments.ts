import { invalid, messageOf, VincentError } from "../../base/errors.ts";
import type { Client } from "../../client/client.ts";
import { FILE_LIMIT, fileTooLarge } from "../../task/messages.ts";
import { each } from "./values.ts";

export interface FileOptions {
  file?: string[];
}

export const FILE_FLAG = [
  "--file <path>",
  "attach a file or an image of up to 25 MiB (repeatable)",
  each(String),
] as const;

/** Reads them all first, so that a bad one starts nothing. The result sends them, and gives ids. */
export function readAttachments({ file: paths }: FileOptions) {
  const files = paths?.map((name) => ({ name, body: read(name) }));
  return (client: Client) =>
    files && Promise.all(files.map(async ({ name, body }) => {
      const upload = await client.call("file_upload", { query: { name }, body });
      return upload.id;
    }));
}

function read(path: string): Blob {
  try {
    const { isFile, size } = Deno.statSync(path);
    if (!isFile) throw new Error("it is not a file; give each file its own --file");
    if (size > FILE_LIMIT) throw fileTooLarge(path);
    return new Blob([Deno.readFileSync(path)]);
  } catch (error) {
    if (error instanceof VincentError) throw error;
    const why = error instanceof Deno.errors.NotFound ? "no such file" : messageOf(error);
    throw invalid(`cannot attach ${path}: ${why}`);
  }
}

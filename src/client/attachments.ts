import { invalid, messageOf, VincentError } from "../base/errors.ts";
import { FILE_LIMIT, fileTooLarge } from "../task/messages.ts";
import type { Client } from "./client.ts";

/** Reads them all first, so that a bad one starts nothing. The result sends them, and gives ids. */
export function readFiles(paths: string[]) {
  const files = paths.map((name) => ({ name, body: read(name) }));
  return (client: Client) =>
    Promise.all(files.map(async ({ name, body }) => {
      const upload = await client.call("file_upload", { query: { name }, body });
      return upload.id;
    }));
}

function read(path: string): Blob {
  try {
    const { isFile, size } = Deno.statSync(path);
    if (!isFile) throw new Error("it is not a file; attach each file by itself");
    if (size > FILE_LIMIT) throw fileTooLarge(path);
    return new Blob([Deno.readFileSync(path)]);
  } catch (error) {
    if (error instanceof VincentError) throw error;
    const why = error instanceof Deno.errors.NotFound ? "no such file" : messageOf(error);
    throw invalid(`cannot attach ${path}: ${why}`);
  }
}

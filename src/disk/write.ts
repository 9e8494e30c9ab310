import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { chunksIn, type Data } from "../base/bytes.ts";
import { invalid, messageOf } from "../base/errors.ts";

/** Replaces `path` so that a reader, or a crash, meets either the old content or the new. */
export function writeAtomically(path: string, data: Data, mode: number): void {
  // Hidden, so that one which a crash leaves is not taken for a file of its folder.
  const temporary = join(
    dirname(path),
    `.${basename(path)}.${crypto.randomUUID().slice(0, 8)}.tmp`,
  );
  const file = fs.openSync(temporary, "wx", mode);
  try {
    try {
      for (const chunk of chunksIn(data)) fs.writeFileSync(file, chunk);
      fs.fsyncSync(file);
    } finally {
      fs.closeSync(file);
    }
    fs.renameSync(temporary, path);
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
}

/** Replaces a file of the user's. */
export function replaceKeepingMode(file: string, content: Uint8Array): void {
  try {
    const mode = (Deno.statSync(file).mode ?? 0o644) & 0o777;
    writeAtomically(file, content, mode);
    // The umask may have narrowed it.
    if (Deno.build.os !== "windows") Deno.chmodSync(file, mode);
  } catch (cause) {
    throw invalid(`cannot write ${file}: ${messageOf(cause)}`, { details: { file }, cause });
  }
}

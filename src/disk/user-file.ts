import * as fs from "node:fs";
import { isRefusedShare, messageOf } from "../base/errors.ts";
import { MAX_FILE_BYTES, TOO_LARGE } from "../yaml/limits.ts";

type UserFile =
  | { ok: true; bytes: Uint8Array }
  | { ok: false; missing: boolean; message: string };

const SPECIAL = "a pipe, socket or device is not a regular file";

/** Reads a regular file of at most 1 MiB. A message says what is wrong, but not the path. */
export function readUserFile(path: string, { followLinks = false } = {}): UserFile {
  try {
    const fault = unfit(followLinks ? fs.statSync(path) : fs.lstatSync(path));
    return fault ?? readRegular(path, followLinks);
  } catch (error) {
    // Deno keeps /dev/stdin and its kin from a program with limited permissions.
    if (error instanceof Deno.errors.NotCapable && !isRefusedShare(error)) {
      return { ok: false, missing: false, message: SPECIAL };
    }
    const { code } = error as { code?: string };
    const missing = code === "ENOENT" || code === "ENOTDIR";
    const message = missing ? "no such file" : `cannot read the file: ${messageOf(error)}`;
    return { ok: false, missing, message };
  }
}

/** The path may be swapped after it was examined, so the open neither blocks nor trusts it. */
function readRegular(path: string, followLinks: boolean): UserFile {
  const { O_RDONLY, O_NONBLOCK = 0, O_NOFOLLOW = 0 } = fs.constants;
  const file = fs.openSync(path, O_RDONLY | O_NONBLOCK | (followLinks ? 0 : O_NOFOLLOW));
  try {
    return unfit(fs.fstatSync(file)) ?? { ok: true, bytes: new Uint8Array(fs.readFileSync(file)) };
  } finally {
    fs.closeSync(file);
  }
}

function unfit(stats: fs.Stats): UserFile | undefined {
  const refuse = (message: string): UserFile => ({ ok: false, missing: false, message });
  if (stats.isSymbolicLink()) {
    return refuse("a symbolic link is not a regular file; put a copy of the file here instead");
  }
  if (stats.isDirectory()) return refuse("a directory is not a regular file");
  if (!stats.isFile()) return refuse(SPECIAL);
  if (stats.size > MAX_FILE_BYTES) return refuse(TOO_LARGE);
}

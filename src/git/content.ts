// Looking into blobs, files and output of any size, without holding them.
import { LineSplitter } from "../process/transcript/lines.ts";
import { type Repo, TIMEOUTS } from "./git.ts";

/** Hands over its bytes, a chunk at a time. */
export type Content = (take: (chunk: Uint8Array) => void) => Promise<void>;

/** What a git command prints. */
export function outputOf(repo: Repo, args: readonly string[], stdin?: string): Content {
  return async (onStdout) => {
    await repo.must(args, { stdin, onStdout, timeoutMs: TIMEOUTS.worktree });
  };
}

export function blobContent(repo: Repo, blob: string): Content {
  return outputOf(repo, ["cat-file", "blob", blob]);
}

export function fileContent(path: string): Content {
  return async (take) => {
    for await (const chunk of (await Deno.open(path)).readable) take(chunk);
  };
}

/** The text of its first `bytes`. */
export async function headOf(content: Content, bytes: number): Promise<string> {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  let [text, left] = ["", bytes];
  await content((chunk) => {
    if (left > 0) text += decoder.decode(chunk.subarray(0, left), { stream: true });
    left -= chunk.length;
  });
  return text;
}

/** Visits every line, without its end. Of a very long one, only the first 64 KiB are given. */
export async function forEachLine(content: Content, visit: (line: string) => void): Promise<void> {
  const splitter = new LineSplitter();
  let isContinued = false;
  const take = (pieces: ReturnType<LineSplitter["push"]>) => {
    for (const { text, partial } of pieces) {
      if (!isContinued) visit(text);
      isContinued = partial;
    }
  };
  await content((chunk) => take(splitter.push(chunk)));
  take(splitter.end());
}

import { delay } from "../base/timer.ts";
import { isOutOfFiles, noteShortage } from "./open-files.ts";

/** Those that wait hold files too, so in the end one has to give way. */
const FILES_PATIENCE_MS = 20_000;
const FILES_POLL_MS = 100;

/**
 * Starts a program whose output is piped, waiting if we have no open files to spare. Undefined if
 * `signal` ends the wait.
 */
export async function spawn(
  file: string,
  options: Deno.CommandOptions,
  signal?: AbortSignal,
): Promise<Deno.ChildProcess | undefined> {
  const command = new Deno.Command(file, { ...options, stdout: "piped", stderr: "piped" });
  for (const deadline = performance.now() + FILES_PATIENCE_MS; !signal?.aborted;) {
    try {
      return command.spawn();
    } catch (error) {
      if (!isOutOfFiles(error)) throw error;
      noteShortage();
      if (performance.now() > deadline) throw error;
      await delay(FILES_POLL_MS, signal);
    }
  }
}

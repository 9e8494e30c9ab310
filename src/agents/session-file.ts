import { createReadStream } from "node:fs";
import { glob } from "node:fs/promises";
import { resolve } from "node:path";
import { createInterface } from "node:readline";

/** Where a CLI keeps a session, as JSON lines. */
export interface SessionFile {
  /** From the home, unless it is absolute. */
  folder: string;
  /** A glob within it. */
  name: string;
  /** Lines that are no part of the conversation. */
  aside?: RegExp;
}

/** Whether the conversation has `words`, which JSON would not escape. False if it cannot be told. */
export async function sessionHolds(home: string, file: SessionFile, words: string) {
  const cwd = resolve(home, file.folder);
  try {
    for await (const name of glob(file.name, { cwd })) {
      const input = createReadStream(resolve(cwd, name));
      using _input = { [Symbol.dispose]: () => void input.destroy() };
      for await (const line of createInterface({ input })) {
        if (line.includes(words) && !file.aside?.test(line)) return true;
      }
    }
  } catch { /* The CLI keeps it some other way now. */ }
  return false;
}

import { basename, join } from "node:path";
import { notFound } from "../base/errors.ts";
import type { Logger } from "../base/logger.ts";
import { didYouMean } from "../base/suggest.ts";
import { readUserFile } from "../disk/user-file.ts";
import { writeAtomically } from "../disk/write.ts";
import { DirectoryReader, type Source } from "../registry/sources.ts";
import { EXTENSION, type ParsedTrigger, parseTrigger } from "./file/parse.ts";

export interface TriggerFile extends ParsedTrigger {
  /** The file's stem, whatever it declares. */
  id: string;
  file: string;
  version: string;
  text: string;
}

/** The trigger files of one directory. Each read looks again, and parses only what has changed. */
export class TriggerFiles {
  readonly #reader: DirectoryReader;
  readonly #parsed = new WeakMap<Source, TriggerFile>();

  constructor(readonly dir: string, log: Pick<Logger, "warn">) {
    this.#reader = new DirectoryReader(dir, log);
  }

  list(): TriggerFile[] {
    return this.#reader.read()
      .filter(({ file = "", stem }) => file.endsWith(EXTENSION) && !stem.startsWith("."))
      .map((source) => this.#parsed.getOrInsertComputed(source, load));
  }

  require(id: string): TriggerFile {
    const files = this.list();
    const found = files.find((file) => file.id === id);
    if (found) return found;
    throw notFound(`trigger "${id}" not found${didYouMean(id, files.map((file) => file.id))}`, {
      hint: `Triggers are the ${EXTENSION} files in ${this.dir}`,
    });
  }

  pathOf(id: string): string {
    return join(this.dir, id + EXTENSION);
  }

  /** Unlike being absent from the list, which a directory that cannot be read also causes. */
  isDeleted(id: string): boolean {
    const read = readUserFile(this.pathOf(id));
    return !read.ok && read.missing;
  }

  write(id: string, content: string | Uint8Array): void {
    Deno.mkdirSync(this.dir, { recursive: true, mode: 0o700 });
    writeAtomically(this.pathOf(id), content, 0o600);
  }
}

function load({ file = "", stem, hash, text, fault }: Source): TriggerFile {
  const parsed = fault ? { errors: [fault], written: {} } : parseTrigger(text, basename(file));
  return { ...parsed, id: stem, file, version: hash, text };
}

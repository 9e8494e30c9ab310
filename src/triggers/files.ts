import { basename, join } from "node:path";
import { notFound } from "../base/errors.ts";
import type { Logger } from "../base/logger.ts";
import { didYouMean } from "../base/suggest.ts";
import { readUserFile } from "../disk/user-file.ts";
import { writeAtomically } from "../disk/write.ts";
import { DirectoryReader, type Source } from "../registry/sources.ts";
import type { Finding } from "../workflow/model.ts";
import { EXTENSION, idOfFile, type ParsedTrigger, parseTrigger } from "./file/parse.ts";

export interface TriggerFile extends ParsedTrigger {
  /** The file's stem, whatever it declares. */
  id: string;
  file: string;
  version: string;
  text: string;
  /** The names of other files with its id, which make it invalid. */
  twins?: string[];
}

/** The trigger files of one directory. Each read looks again, and parses only what has changed. */
export class TriggerFiles {
  readonly #reader: DirectoryReader;
  readonly #parsed = new WeakMap<Source, TriggerFile>();

  constructor(readonly dir: string, log: Pick<Logger, "warn">) {
    this.#reader = new DirectoryReader(dir, log);
  }

  list(): TriggerFile[] {
    const files = this.#reader.read()
      .filter(({ file = "" }) => idOfFile(basename(file)))
      .map((source) => this.#parsed.getOrInsertComputed(source, load));
    return [...Map.groupBy(files, ({ id }) => id).values()].map(onlyOne);
  }

  require(id: string): TriggerFile {
    const files = this.list();
    const found = files.find((file) => file.id === id);
    if (found) return found;
    throw notFound(`trigger "${id}" not found${didYouMean(id, files.map((file) => file.id))}`, {
      hint: `Triggers are the .yaml and .yml files in ${this.dir}`,
    });
  }

  /** Where the trigger's file is, or where a new one goes. */
  pathOf(id: string): string {
    return this.list().find((file) => file.id === id)?.file ?? join(this.dir, id + EXTENSION);
  }

  /** Unlike being absent from the list, which a directory that cannot be read also causes. */
  isDeleted(id: string): boolean {
    return [EXTENSION, ".yml"].map((extension) => readUserFile(join(this.dir, id + extension)))
      .every((read) => !read.ok && read.missing);
  }

  write(id: string, content: string | Uint8Array): void {
    Deno.mkdirSync(this.dir, { recursive: true, mode: 0o700 });
    writeAtomically(this.pathOf(id), content, 0o600);
  }
}

/** Of several files with one id none runs, as nothing says which is meant. */
function onlyOne([first, ...others]: TriggerFile[]): TriggerFile {
  if (others.length === 0) return first!;
  const twins = others.map(({ file }) => basename(file));
  const errors = [twinFault([basename(first!.file), ...twins]), ...first!.errors];
  return { ...first!, trigger: undefined, errors, twins };
}

export function twinFault(names: string[]): Finding {
  return { message: `${names.join(" and ")} have the same id; remove or rename all but one` };
}

function load({ file = "", stem, hash, text, fault }: Source): TriggerFile {
  const parsed = fault ? { errors: [fault], written: {} } : parseTrigger(text, basename(file));
  return { ...parsed, id: stem, file, version: hash, text };
}

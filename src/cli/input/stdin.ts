import type { Command } from "commander";
import { invalid } from "../../base/errors.ts";
import { warn } from "../output/messages.ts";
import { readText, readTextAsIs } from "./files.ts";

/** An argument or a flag's value is free text, and may be `-`, if the help calls it one of these. */
const TEXTS = ["text", "title", "prompt", "command", "content"];

/** An argument or a flag that can take standard input. */
interface Taker {
  /** As people type it. */
  label: string;
  /** What the help calls its value. */
  kind: string;
  description: string;
  words: string[];
  set(text: string): void;
}

/**
 * Gives the command's arguments, with each text as one string and standard input in place of its
 * `-`; the flags' values are replaced likewise. A file's name is left for the command to read.
 */
export async function fillFromStdin(command: Command): Promise<unknown[]> {
  const args = [...command.processedArgs];
  const takers = takersOf(command, args);
  const [reader, rival] = takers.filter((taker) => dashAt(taker) !== -1);
  if (reader && rival) {
    throw invalid(`${reader.label} and ${rival.label} cannot both be -: there is one input`);
  }
  if (!reader && takers.length > 0) await mentionUnread(takers);
  for (const taker of takers) {
    if (isText(taker) && taker.words.length > 0) taker.set(await textOf(taker));
  }
  return args;
}

function takersOf(command: Command, args: unknown[]): Taker[] {
  const wordsOf = (value: unknown) => [value].flat().filter((word) => typeof word === "string");
  const positional = command.registeredArguments.map((argument, index): Taker => ({
    label: `the ${argument.name()}`,
    kind: argument.name(),
    description: argument.description,
    words: wordsOf(args[index]),
    set: (text) => args[index] = text,
  }));
  const flags = command.options.map((option): Taker => ({
    label: `--${option.name()}`,
    kind: /<(.+)>/.exec(option.flags)?.[1] ?? "",
    description: option.description,
    words: wordsOf(command.getOptionValue(option.attributeName())),
    set: (text) => command.setOptionValue(option.attributeName(), text),
  }));
  return [...positional, ...flags].filter((taker) =>
    isText(taker) || taker.description.includes("standard input")
  );
}

function isText({ kind }: Taker): boolean {
  return TEXTS.includes(kind);
}

/** Between two words of a text, a dash is only punctuation. */
function dashAt(taker: Taker): number {
  const { words } = taker;
  return words.findLastIndex((word, at) =>
    word === "-" && (!isText(taker) || at === 0 || at === words.length - 1)
  );
}

/** What was typed comes first, as it says what the input is for, and may be a title. */
async function textOf(taker: Taker): Promise<string> {
  const { label, kind, words } = taker;
  const dash = dashAt(taker);
  if (dash === -1) return words.join(" ");
  const input = await (kind === "content" ? readTextAsIs("-") : readText("-"));
  const typed = words.toSpliced(dash, 1).join(" ");
  // An empty file is as good a content as any.
  if (!input.trim() && (typed || kind !== "content")) {
    throw invalid(`- reads ${label} from standard input, which is blank`, {
      hint: "A pipe carries only a program's stdout; add 2>&1 for its errors",
    });
  }
  return typed ? `${typed}\n\n${input}` : input;
}

/**
 * Only looks at what kind of file it is. To read would be to wait on a pipe that stays open, or
 * to take the lines of the `while read` loop that this command runs in.
 */
async function mentionUnread(takers: Taker[]): Promise<void> {
  if (Deno.stdin.isTerminal()) return;
  const { fstatSync } = await import("node:fs");
  // Windows cannot describe NUL, which is what a scheduled job or a script commonly gives.
  const input = await Promise.try(() => fstatSync(0)).catch(() => undefined);
  if (!input) return;
  if (!input.isFIFO() && !(input.isFile() && input.size > 0)) return;
  const ways = takers.map(({ label }) => label).join(" or ");
  warn(`standard input was not read; to use it, give - for ${ways}`);
}

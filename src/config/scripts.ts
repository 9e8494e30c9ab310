// What the scripts of a package.json, or the tasks of a deno.json, are good for.

import { isRecord } from "../base/json.ts";

type Scripts = Record<string, unknown>;

/** In order of preference. */
const LINT = ["lint:check", "lint:ci", "lint", "check:lint", "test:lint", "eslint"];
const TYPES = [
  ...["typecheck", "type-check", "check-types", "check:types", "test:types", "lint:types"],
  ...["types:check", "test:typescript", "tsc"],
];

const HARMLESS = /^(true|:|exit 0|echo(\s.*)?|)$/;
const QUOTED = /"[^"]*"|'[^']*'/g;
/** It rewrites what it should report, or never ends. */
const NOT_A_CHECK = /\s--(fix|write|apply|watch)(?![\w-])|\b(tsc|prettier)\b[^&;|]*\s-w\b/;

const RUNS_SCRIPTS =
  /\b(?:npm|pnpm|yarn|bun|deno task|run-[sp]|npm-run-all|concurrently) ([^&;|]*)/g;

/** Not one such as `echo ok` or `eslint . || true`, which would vouch for any work. */
export function canFail(script: string): boolean {
  const last = script.replace(QUOTED, "''").replace(/[;\s]+$/, "").split(/\|\||;/).at(-1)!;
  return !last.split("&&").every((command) =>
    !command.includes("|") && HARMLESS.test(command.trim())
  );
}

/** The commands that run the lint and type scripts, given what runs a script. */
export function staticScripts(scripts: Scripts | undefined, runner: string) {
  const command = (names: string[]) => {
    const name = names.find((name) => isCheck(scripts ?? {}, name));
    return name && `${runner} ${name}`;
  };
  return { lint: command(LINT), types: command(TYPES) };
}

function isCheck(scripts: Scripts, name: string): boolean {
  if (!canFail(textOf(scripts[name]))) return false;
  const reached = new Set([name]);
  for (const each of reached) {
    const text = textOf(scripts[each]);
    if (NOT_A_CHECK.test(text)) return false;
    for (const called of calledBy(text, Object.keys(scripts))) reached.add(called);
  }
  return true;
}

function textOf(script: unknown): string {
  const text = isRecord(script) ? script.command : script;
  return typeof text === "string" ? text : "";
}

/** Those of `names` that a script runs, as in `npm run lint:js` or `run-s "lint:*"`. */
function calledBy(script: string, names: string[]): string[] {
  const words = [...script.matchAll(RUNS_SCRIPTS)]
    .flatMap(([, rest]) => rest!.replace(/["']|\bnpm:/g, "").split(/\s+/));
  const fits = (name: string, word: string) =>
    word.endsWith(":*") ? name.startsWith(word.slice(0, -1)) : name === word;
  return names.filter((name) => words.some((word) => fits(name, word)));
}

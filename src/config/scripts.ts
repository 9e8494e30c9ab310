// What the scripts of a package.json, or the tasks of a deno.json, are good for.

import { isRecord } from "../base/json.ts";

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

/** Not one such as `echo ok` or `eslint . || true`, which would vouch for any work. */
export function canFail(script: string): boolean {
  const last = script.replace(QUOTED, "''").replace(/[;\s]+$/, "").split(/\|\||;/).at(-1)!;
  return !last.split("&&").every((command) =>
    !command.includes("|") && HARMLESS.test(command.trim())
  );
}

/** The commands that run the lint and type scripts, given what runs a script. */
export function staticScripts(scripts: Record<string, unknown> | undefined, runner: string) {
  const command = (names: string[]) => {
    const name = names.find((name) => isCheck(scripts?.[name]));
    return name && `${runner} ${name}`;
  };
  return { lint: command(LINT), types: command(TYPES) };
}

function isCheck(script: unknown): boolean {
  const text = isRecord(script) ? script.command : script;
  return typeof text === "string" && canFail(text) && !NOT_A_CHECK.test(text);
}

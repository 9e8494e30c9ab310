import { CommanderError } from "commander";
import { messageOf, VincentError } from "../base/errors.ts";
import { DaemonUnreachable } from "../client/client.ts";
import { EXIT } from "./command.ts";
import vincent from "./commands/vincent.ts";
import { printError } from "./output/messages.ts";
import { ClosedOutput } from "../display/terminal.ts";
import { dispatch } from "./parser.ts";

/** Runs one command line and gives its exit code. */
export async function run(args: string[]): Promise<number> {
  try {
    if (/\\git\.exe$/i.test(Deno.execPath())) {
      return await (await import("./git-guard.ts")).actAsGit(args);
    }
    if (args[0] === "git-guard") return (await import("./git-guard.ts")).guardGit(args.slice(1));
    return await dispatch(vincent, respell(args));
  } catch (error) {
    return report(error);
  }
}

/** People try `--version` and `help task add` before they read anything. */
function respell(args: string[]): string[] {
  const [first, ...rest] = args;
  if (first === "--version" || first === "-V") return ["version", ...rest];
  return first === "help" ? [...rest, "--help"] : args;
}

function report(error: unknown): number {
  if (error instanceof ClosedOutput) return EXIT.ok;
  if (error instanceof CommanderError) return error.exitCode;
  if (error instanceof DaemonUnreachable) {
    printError(error.message, "Start one with: vincent daemon start");
    return EXIT.noDaemon;
  }
  if (error instanceof VincentError) printError(error.message, error.hint);
  else printError(messageOf(error), isBug(error) ? error.stack : undefined);
  return EXIT.refused;
}

/** The system's errors (a full disk, a denied file) say enough; a slip of ours needs its trace. */
function isBug(error: unknown): error is Error {
  return [TypeError, RangeError, ReferenceError].some((kind) => error instanceof kind);
}

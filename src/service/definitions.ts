// What each service manager is told, in its own syntax.
import plist from "../../embedded/service/launch-agent.plist" with { type: "text" };
import task from "../../embedded/service/scheduled-task.xml" with { type: "text" };
import unit from "../../embedded/service/vincent.service" with { type: "text" };
import { invalid } from "../base/errors.ts";
import { fill } from "../base/fill.ts";
import { type Dirs, dirsEnvironment } from "../config/dirs.ts";
import { OPEN_FILES } from "../process/open-files.ts";

export const LAUNCHD_LABEL = "dev.vincent.daemon";

/** From launchd's request to stop until it kills the daemon. */
export const LAUNCHD_STOP_SECONDS = 45;

/** What a registration records. */
export interface Registration {
  /** How vincent is started, before any command. */
  program: readonly string[];
  dirs: Dirs;
  /** The `PATH` on which steps find agents and tools. */
  searchPath: string;
}

export function systemdUnit(registration: Registration): string {
  const [executable = "", ...args] = registration.program;
  if (/["'\\\p{Cc}]/u.test(executable)) {
    throw invalid(`systemd cannot start ${executable}: the path has a quote or a backslash in it`, {
      hint: "Move vincent to a path without those, and install the service from there",
    });
  }
  // systemd expands variables in a command's arguments, and nowhere else.
  const words = [executable, ...args.map((arg) => arg.replaceAll("$", () => "$$"))];
  return fill(unit, {
    OPEN_FILES: String(OPEN_FILES),
    COMMAND: `${words.map(systemdWord).join(" ")} daemon`,
    ENVIRONMENT: variables(registration)
      .map(([name, value]) => `Environment=${systemdWord(`${name}=${value}`)}`).join("\n"),
  });
}

export function launchAgent(registration: Registration): string {
  const string = (text: string) => `    <string>${xml(text)}</string>`;
  return fill(plist, {
    LABEL: LAUNCHD_LABEL,
    STOP_SECONDS: String(LAUNCHD_STOP_SECONDS),
    OPEN_FILES: String(OPEN_FILES),
    ARGUMENTS: [...registration.program, "daemon"].map(string).join("\n"),
    ENVIRONMENT: variables(registration)
      .map(([name, value]) => `    <key>${name}</key>\n${string(value)}`).join("\n"),
  });
}

/** A task has no variables of its own, so the directories go on its command line. */
export function scheduledTask({ program, dirs }: Registration, user: string): string {
  const [executable = "", ...args] = program;
  const line = [
    ...args.map(windowsWord),
    "daemon --hide-console",
    `--config-dir ${windowsWord(dirs.config)} --data-dir ${windowsWord(dirs.data)}`,
  ];
  return fill(task, {
    USER: xml(user),
    COMMAND: xml(windowsWord(executable)),
    ARGUMENTS: xml(line.join(" ")),
  });
}

function variables({ dirs, searchPath }: Registration): [string, string][] {
  return Object.entries({ ...dirsEnvironment(dirs), PATH: searchPath });
}

/** systemd reads the same escapes between double quotes as JSON writes. */
function systemdWord(text: string): string {
  return JSON.stringify(text).replaceAll("%", "%%");
}

/** Backslashes are literal on a Windows command line, except before a quote. */
function windowsWord(text: string): string {
  return `"${text.replace(/(\\*)"/g, '$1$1\\"').replace(/\\+$/, "$&$&")}"`;
}

function xml(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

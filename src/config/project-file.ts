import { join } from "node:path";
import { didYouMean } from "../base/suggest.ts";
import { readUserFile } from "../disk/user-file.ts";
import { parseYaml } from "../yaml/parse.ts";
import { isAbsent, type Node, type YamlFault } from "../yaml/tree.ts";
import { invalidFile } from "./load.ts";
import { listOf } from "./schema/collections.ts";
import { BadValue, duration, type Kind, mustBe, text, withRule } from "./schema/kinds.ts";
import { positive } from "./schema/rules.ts";

export const PROJECT_FILE = ".vincent/project.yaml";

/** The commands are shell text, never templates. */
export interface ProjectFile {
  setup?: string;
  teardown?: string;
  check?: string;
  /** In milliseconds, for each command. Where absent, `defaults.command_timeout` applies. */
  timeout?: number;
  /** Globs of the paths that no agent may change. */
  protect?: string[];
}

/** A shell takes one for a letter, and then cannot find a command that looks right. */
function plainSpaces(script: string): string | undefined {
  if (!script.includes("\u00a0")) return undefined;
  return "holds a no-break space, as copied from a web page; type an ordinary space";
}

const command: Kind<string> = {
  ...text,
  read(node) {
    if (node.kind === "scalar") return withRule(text, plainSpaces).read(node).trim();
    const fix = node.kind === "list"
      ? '; join the commands with &&, or put one on each line below a "|"'
      : '; quote a command that holds ": " or starts with "{"';
    throw mustBe("one shell command", node, fix);
  },
};

const globs: Pick<Kind<string[]>, "read"> = {
  read(node) {
    const given = node.kind === "scalar" ? [text.read(node)] : listOf(text).read(node);
    return given.flatMap((lines) => lines.split("\n")).map((glob) => glob.trim()).filter(Boolean);
  },
};

const KINDS: Record<keyof ProjectFile, Pick<Kind<unknown>, "read">> = {
  setup: command,
  teardown: command,
  check: command,
  timeout: withRule(duration, positive),
  protect: globs,
};

export const MISNAMED_PROJECT_FILE = ".vincent/project.yml";

/** The project file in the folder `checkout`, if it has one. Throws as `parseProjectFile` does. */
export function readProjectFile(checkout: string): ProjectFile | undefined {
  const path = join(checkout, PROJECT_FILE);
  const file = readUserFile(path, { followLinks: true });
  if (file.ok) return parseProjectFile(path, file.bytes);
  if (!file.missing) throw invalidFile(path, [{ message: file.message }]);
  const other = join(checkout, MISNAMED_PROJECT_FILE);
  if (readUserFile(other, { followLinks: true }).ok) throw misnamed(other);
}

/** Passing it over in silence would skip the setup and the check that it asks for. */
export function misnamed(path: string) {
  return invalidFile(path, [{ message: "this file is not read; rename it to project.yaml" }]);
}

/** Throws a `VincentError` that lists every fault as `PATH:LINE: MESSAGE`. */
export function parseProjectFile(path: string, bytes: Uint8Array): ProjectFile {
  const parsed = parseYaml(bytes);
  const { values, faults } = parsed.ok ? readKeys(parsed.root) : { ...parsed, values: {} };
  if (faults.length > 0) throw invalidFile(path, faults);
  return values;
}

function readKeys(root: Node): { values: ProjectFile; faults: YamlFault[] } {
  const values: Record<string, unknown> = {};
  const faults: YamlFault[] = [];
  const keys = Object.keys(KINDS);
  if (root.kind !== "map" && !isAbsent(root)) {
    faults.push({ line: root.line, message: 'the file must be a map, such as "setup: npm ci"' });
  }
  for (const { key, line, value } of root.kind === "map" ? root.entries : []) {
    if (!keys.includes(key)) {
      const fix = didYouMean(key, keys) || `; the keys are ${keys.join(", ")}`;
      faults.push({ line, message: `unknown key "${key}"${fix}` });
    } else if (!isAbsent(value)) {
      try {
        const read = KINDS[key as keyof ProjectFile].read(value);
        if (read !== "") values[key] = read;
      } catch (error) {
        if (!(error instanceof BadValue)) throw error;
        faults.push({ line: error.line, message: `${key} ${error.message}` });
      }
    }
  }
  return { values, faults };
}

import { invalid, type VincentError } from "../base/errors.ts";
import { readUserFile } from "../disk/user-file.ts";
import { branchTemplateFault } from "../template/branch.ts";
import { parseYaml } from "../yaml/parse.ts";
import type { Node, YamlFault } from "../yaml/tree.ts";
import { readConfig } from "./read.ts";
import type { Config } from "./settings.ts";

interface Loaded {
  config: Config;
  /** Kept apart from other faults, because a reload survives it. */
  templateFault?: YamlFault;
}

/** A missing file reads as an empty one. */
export function readConfigFile(path: string): Uint8Array {
  const file = readUserFile(path, { followLinks: true });
  if (file.ok) return file.bytes;
  if (file.missing) return new Uint8Array();
  throw invalidFile(path, [{ message: file.message }]);
}

/** Throws for any fault but one in `branch_template`. */
export function loadConfig(path: string, source: Uint8Array): Loaded {
  const parsed = parseYaml(source);
  if (!parsed.ok) throw invalidFile(path, parsed.faults);
  const { config, faults } = readConfig(parsed.root);
  faults.push(...fallbackFaults(config, parsed.root));
  const templateFault = checkTemplate(config.branch_template, parsed.root);
  if (faults.length === 0) return { config, templateFault };
  throw invalidFile(path, templateFault ? [...faults, templateFault] : faults);
}

/** Throws for any fault. */
export function loadStrictly(path: string, source: Uint8Array): Config {
  const { config, templateFault } = loadConfig(path, source);
  if (templateFault) throw invalidFile(path, [templateFault]);
  return config;
}

export function invalidFile(path: string, faults: YamlFault[]): VincentError {
  const ordered = faults.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0));
  const lines = ordered.map(({ line, message }) => `${path}${line ? `:${line}` : ""}: ${message}`);
  return invalid(lines.join("\n"));
}

export function checkTemplate(template: string, root?: Node): YamlFault | undefined {
  const fault = template === "" ? undefined : branchTemplateFault(template);
  if (fault === undefined) return undefined;
  const line = lineOf("branch_template", root);
  return { line, message: `branch_template does not compile: ${fault}` };
}

function fallbackFaults({ fallback, agents }: Config, root: Node): YamlFault[] {
  const known = Object.keys(agents);
  return fallback.filter((name) => !known.includes(name)).map((name) => ({
    line: lineOf("fallback", root),
    message: `fallback names "${name}", which is none of the agents: ${known.join(", ")}`,
  }));
}

function lineOf(name: string, root?: Node): number | undefined {
  return root?.kind === "map" ? root.entries.find(({ key }) => key === name)?.line : undefined;
}

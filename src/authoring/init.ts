import { invalid } from "../base/errors.ts";
import { didYouMean } from "../base/suggest.ts";
import { BUILTINS } from "../registry/builtins.ts";
import { type ProjectRef, Registry } from "../registry/registry.ts";
import { literalTemplate } from "../template/step.ts";
import { formatFindings } from "../workflow/finding.ts";
import type { Scope } from "../workflow/model.ts";
import { DEFAULT_RULES, parseWorkflow } from "../workflow/parse.ts";
import { includedNames } from "../workflow/walk.ts";
import { applyOps, setText } from "../yaml/edit/apply.ts";
import { adaptChecks, adaptExample, takesCheck } from "./adapt.ts";
import { starter } from "./create.ts";
import { EXAMPLES } from "./examples.ts";
import { newFilePath, scopeEntries, writeNewFile } from "./files.ts";
import { impliedCheck, impliedOthers, type OtherCommands, whyNoCheck } from "./project.ts";

interface InitRequest {
  name: string;
  from?: string;
  check?: string;
  project?: ProjectRef;
  globalDir: string;
  /** Somewhere in the repository whose manifest implies the check. */
  directory: string;
}

export type ChosenCheck =
  | { source: "given"; command: string }
  | { source: "none"; command: string; why?: string }
  | { source: "manifest"; command: string; manifest: string };

interface Initialized {
  file: string;
  scope: Scope;
  /** The lower scopes that have a workflow of this name. */
  shadows: Scope[];
  /** Absent if the workflow runs none. */
  check?: ChosenCheck;
  /** For the `checks` example. */
  others?: OtherCommands;
  /** The workflows that it includes and that its scope cannot see. */
  missing: string[];
}

/** It fails, in sh and pwsh alike: a check that passed would vouch for untested work. */
const NO_CHECK = 'echo "Replace this line with the command that tests the repository."; exit 127';

/** Writes a new workflow from the starter, an example or a built-in one. It needs no daemon. */
export function initWorkflow(request: InitRequest): Initialized {
  const { name, project, globalDir } = request;
  const file = newFilePath(name, globalDir, project);
  const { text, check, others } = compose(request);
  const { workflow, errors } = parseWorkflow(text, DEFAULT_RULES);
  if (!workflow) throw invalid(`this check makes the workflow invalid: ${formatFindings(errors)}`);
  const included = includedNames(workflow.steps);
  if (included.includes(name)) {
    throw invalid(`this example includes "${name}", so it needs another name for itself`);
  }

  using registry = quietRegistry(globalDir);
  const shadows: Scope[] = [];
  if (project && registry.find(name)?.scope === "global") shadows.push("global");
  if (Object.hasOwn(BUILTINS, name)) shadows.push("builtin");
  writeNewFile(file, new TextEncoder().encode(text), name, scopeEntries(registry, project));
  const missing = included.filter((each) => !registry.find(each, project));
  return { file, scope: project ? "project" : "global", shadows, check, others, missing };
}

function compose(request: InitRequest): { text: string } & Pick<Initialized, "check" | "others"> {
  const { name, from, directory } = request;
  const given = givenCheck(request.check);
  if (from === undefined) {
    return { text: starter(name, given && literalTemplate(given.command)), check: given };
  }
  if (Object.hasOwn(BUILTINS, from)) {
    return { text: applyOps(BUILTINS[from]!, [setText("name", name)]) };
  }
  const example = requireExample(from);
  const check = given ?? findCheck(directory);
  if (from === "checks") {
    const others = impliedOthers(directory);
    return { text: adaptChecks(example, name, check.command, others), check, others };
  }
  return {
    text: adaptExample(example, name, check.command),
    check: takesCheck(example) ? check : undefined,
  };
}

function givenCheck(text: string | undefined): ChosenCheck | undefined {
  if (text === undefined) return undefined;
  const command = text.replaceAll("\r\n", "\n").trim();
  if (command) return { source: "given", command };
  throw invalid('the check is empty; give a command, such as "make test"');
}

function findCheck(directory: string): ChosenCheck {
  const implied = impliedCheck(directory);
  if (implied) return { source: "manifest", ...implied };
  return { source: "none", command: NO_CHECK, why: whyNoCheck(directory) };
}

function requireExample(name: string): string {
  const example = EXAMPLES.get(name);
  if (example) return example;
  throw invalid(`unknown example "${name}"${didYouMean(name, EXAMPLES.keys())}`, {
    hint: `The examples are ${[...EXAMPLES.keys()].join(", ")}`,
  });
}

/** Other files' faults are not this command's news. */
function quietRegistry(globalDir: string): Registry {
  const ignore = () => {};
  const log = { debug: ignore, info: ignore, warn: ignore, error: ignore };
  return new Registry({ globalDir, rules: () => DEFAULT_RULES, log, onChange: ignore });
}

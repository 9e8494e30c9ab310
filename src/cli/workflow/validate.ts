import { basename } from "node:path";
import { invalid } from "../../base/errors.ts";
import { plural } from "../../base/text.ts";
import { statOf } from "../../disk/lookup.ts";
import { readUserFile } from "../../disk/user-file.ts";
import { workflowFiles } from "../../registry/listing.ts";
import { formatFinding } from "../../workflow/finding.ts";
import type { AgentCatalog, Finding } from "../../workflow/model.ts";
import {
  asDuplicate,
  DEFAULT_RULES,
  type Parsed,
  parseWorkflow,
  type Rules,
} from "../../workflow/parse.ts";
import { EXIT } from "../command.ts";
import { readBytes } from "../input/files.ts";
import { joined } from "../../display/format.ts";
import { type JsonOption, printJson } from "../output/messages.ts";
import { stderr, stdout } from "../../display/terminal.ts";
import { paint } from "../../display/text.ts";

export interface ValidateOptions extends JsonOption {
  strict?: boolean;
  format?: "text" | "github";
  agent?: string[];
}

type Verdict = ReturnType<typeof judge>;

export async function validate(paths: string[], options: ValidateOptions): Promise<number> {
  const rules = admitting(options.agent ?? []);
  const verdicts = [];
  for (const files of paths.map(filesAt)) {
    const owners = new Map<string | undefined, string>();
    for (const file of files) {
      const parsed = await read(file, rules);
      const owner = owners.get(parsed.name);
      if (!owner) owners.set(parsed.name, basename(file.path));
      verdicts.push(judge(file.path, owner ? asDuplicate(parsed, owner) : parsed, options));
    }
  }
  const single = paths.length === 1 && !statOf(paths[0]!)?.isDirectory;
  if (options.json) printJson(single ? verdicts[0] : verdicts);
  else for (const verdict of verdicts) print(verdict, options);
  return verdicts.every((verdict) => verdict.valid) ? EXIT.ok : EXIT.refused;
}

/** The curated rules, plus agents of which nothing is known but their names. */
export function admitting(names: string[]): Rules {
  const { agents } = DEFAULT_RULES;
  const more = names.filter((name) => !agents.some((agent) => agent.name === name))
    .map((name): AgentCatalog => ({
      name,
      models: [],
      efforts: [],
      defaultModel: "",
      input: "unknown",
      restricted: "unknown",
    }));
  return { ...DEFAULT_RULES, agents: [...agents, ...more] };
}

function filesAt(path: string): { path: string; named: boolean }[] {
  if (!statOf(path)?.isDirectory) return [{ path, named: true }];
  const files = workflowFiles(path);
  if (files.length === 0) throw invalid(`${path} holds no .yaml or .yml file`);
  return files.map((path) => ({ path, named: false }));
}

async function read(file: { path: string; named: boolean }, rules: Rules): Promise<Parsed> {
  // A link found in a directory is refused here because the daemon would refuse it there.
  const source = file.path === "-"
    ? { ok: true, bytes: await readBytes("-") } as const
    : readUserFile(file.path, { followLinks: file.named });
  return source.ok
    ? parseWorkflow(source.bytes, rules)
    : { errors: [{ message: source.message }], warnings: [] };
}

function judge(
  file: string,
  { name, workflow, errors, warnings }: Parsed,
  { strict }: ValidateOptions,
) {
  return {
    file,
    valid: errors.length === 0 && !(strict && warnings.length > 0),
    name,
    steps: workflow?.steps.length ?? 0,
    platforms: workflow?.platforms?.length ? workflow.platforms : undefined,
    errors,
    warnings,
  };
}

function print(verdict: Verdict, { format }: ValidateOptions): void {
  const { file, valid, name, steps, platforms, errors, warnings } = verdict;
  const report = (level: "error" | "warning", finding: Finding) => {
    if (format === "github") return stdout.line(annotation(level, file, finding));
    const label = paint[level === "error" ? "red" : "yellow"](`${level}:`);
    stderr.line("  ", label, " ", formatFinding(finding));
  };
  for (const finding of errors) report("error", finding);
  for (const finding of warnings) report("warning", finding);

  const warned = plural(warnings.length, "warning");
  if (valid) {
    const restriction = platforms && `platforms: ${platforms.join(", ")}`;
    const facts = joined(", ", name, plural(steps ?? 0, "step"), warned, restriction);
    return stdout.line(`${file}: `, paint.green("ok"), ` — ${facts}`);
  }
  const cause = errors.length > 0 ? plural(errors.length, "error") : `${warned}, with --strict`;
  stdout.line(`${file}: `, paint.red("invalid"), ` (${cause})`);
}

/** A workflow command of GitHub Actions, whose delimiters must not come from the file. */
function annotation(level: string, file: string, { line, path, message }: Finding): string {
  const place = joined(
    ",",
    `file=${file.replace(/[%\r\n:,]/g, encodeURIComponent)}`,
    line && `line=${line}`,
  );
  const text = formatFinding({ path, message }).replace(/[%\r\n]/g, encodeURIComponent);
  return `::${level} ${place}::${text}`;
}

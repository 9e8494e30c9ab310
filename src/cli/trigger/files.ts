import { basename, join } from "node:path";
import { plural } from "../../base/text.ts";
import { paths, resolveDirs } from "../../config/dirs.ts";
import { readUserFile } from "../../disk/user-file.ts";
import { stderr } from "../../display/terminal.ts";
import { paint } from "../../display/text.ts";
import { type ParsedTrigger, parseTrigger, projectOf } from "../../triggers/file/parse.ts";
import { TriggerFiles } from "../../triggers/files.ts";
import { applyProposal } from "../../triggers/proposal.ts";
import { formatFinding, formatFindings } from "../../workflow/finding.ts";
import { EXIT } from "../command.ts";
import { type JsonOption, printResult, warn } from "../output/messages.ts";

// The trigger commands that work on files alone.

export function validate(file: string, options: JsonOption): number {
  const read = readUserFile(file, { followLinks: true });
  const { trigger, errors, written }: ParsedTrigger = read.ok
    ? parseTrigger(read.bytes, basename(file))
    : { errors: [{ message: read.message }], written: {} };
  const id = trigger?.id ?? (typeof written.id === "string" ? written.id : undefined);
  for (const finding of options.json ? [] : errors) {
    stderr.line("  ", paint.red("error:"), " ", formatFinding(finding));
  }
  const verdict = trigger
    ? [paint.green("ok"), ` — trigger ${id}`]
    : [paint.red("invalid"), ` (${plural(errors.length, "error")})`];
  printResult(options, { file, id, valid: !!trigger, errors }, [`${file}: `, verdict]);
  return trigger ? EXIT.ok : EXIT.refused;
}

export function list(project: number, options: JsonOption): number {
  const triggerFiles = installed();
  const files = triggerFiles.list();
  for (const { file, errors } of files.filter((file) => projectOf(file) === undefined)) {
    warn(`${file} names no project: ${formatFindings(errors)}`);
  }
  const rows = files.filter((file) => projectOf(file) === project)
    .map(({ file, id, version, trigger, written, errors }) => ({
      file,
      id,
      project,
      version,
      valid: trigger !== undefined,
      enabled: written.enabled === true,
      on_fire: written.on_fire ?? "",
      permission: written.permission ?? "",
      errors,
    }));
  printResult(options, rows, ...rows.map(({ file }) => file));
  if (rows.length > 0) return EXIT.ok;
  stderr.line(`Project ${project} has no trigger in ${triggerFiles.dir}`);
  return EXIT.refused;
}

export function apply(taskId: number, project: number, options: JsonOption): void {
  const removed = join(paths(resolveDirs()).triggerProposals, String(taskId));
  const written = applyProposal(removed, installed(), project);
  const lines = [...written.map((path) => `wrote ${path}`), `removed ${removed}`];
  printResult(options, { written, removed }, ...lines);
}

function installed(): TriggerFiles {
  const log = {
    warn: (message: string, fields?: object) => warn(`${message}: ${JSON.stringify(fields)}`),
  };
  return new TriggerFiles(paths(resolveDirs()).triggers, log);
}

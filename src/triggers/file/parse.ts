import { isRecord } from "../../base/json.ts";
import { Report } from "../../workflow/language/report.ts";
import { quoted } from "../../workflow/language/wording.ts";
import type { Finding } from "../../workflow/model.ts";
import { type Data, toData } from "../../yaml/data.ts";
import { parseYaml } from "../../yaml/parse.ts";
import { checkTrigger } from "./checks.ts";
import type { Trigger } from "./model.ts";
import { readTrigger } from "./read.ts";

/** That of a new file. */
export const EXTENSION = ".yaml";

/** The id of the trigger that a file of this name holds, if it is a trigger's file. */
export function idOfFile(name: string): string | undefined {
  return /^([^.].*)\.ya?ml$/is.exec(name)?.[1];
}

export interface ParsedTrigger {
  /** Only if there are no errors. */
  trigger?: Trigger;
  errors: Finding[];
  /** The file's data as its author wrote it, valid or not. */
  written: Record<string, Data>;
}

/** `fileName`, if given, is the name of the file that holds the source, which must fit its id. */
export function parseTrigger(source: Uint8Array | string, fileName?: string): ParsedTrigger {
  const parsed = parseYaml(source);
  if (!parsed.ok) return { errors: parsed.faults, written: {} };
  const data = toData(parsed.root);
  const written = isRecord(data) ? data : {};
  const report = new Report();
  const draft = readTrigger(parsed.root, report) as Partial<Trigger>;
  checkTrigger(draft, written, report);
  if (draft.id && fileName !== undefined && idOfFile(fileName) !== draft.id) {
    const wanted = draft.id + EXTENSION;
    report.error("id", `${quoted(draft.id)} belongs in a file named ${wanted}, not ${fileName}`);
  }
  const { errors } = report;
  return { errors, written, ...errors.length === 0 && { trigger: draft as Trigger } };
}

/** The project that a file names, even if the rest of it is invalid. */
export function projectOf({ written: { source } }: ParsedTrigger): number | undefined {
  const project = isRecord(source) && source.project;
  return typeof project === "number" && Number.isInteger(project) && project > 0
    ? project
    : undefined;
}

import { stringify } from "yaml";
import { conflict, invalid, messageOf, VincentError } from "../base/errors.ts";
import type { Body } from "../contract/operations.ts";
import { readUserFile } from "../disk/user-file.ts";
import { dangersOf } from "../display/trigger.ts";
import { formatFindings } from "../workflow/finding.ts";
import type { Finding } from "../workflow/model.ts";
import { applyOps } from "../yaml/edit/apply.ts";
import { decodeText, encodeLike, encodeText } from "../yaml/encoding.ts";
import { EXTENSION, parseTrigger } from "./file/parse.ts";
import { triggerSchema } from "./file/schema.ts";
import type { TriggerFile, TriggerFiles } from "./files.ts";

// The changes that the API makes to trigger files. None of them leaves a file invalid.

export function createTrigger(triggerFiles: TriggerFiles, request: Body<"trigger_create">): void {
  const { id, project_id, poll_interval, command, workflow, title } = request;
  const source = stringify({
    id,
    enabled: false,
    source: {
      type: "command",
      project: project_id,
      poll_interval: poll_interval || "5m",
      command: command?.length ? command : ["/path/to/poll-command"],
    },
    action: {
      type: "create_task",
      workflow: workflow || undefined,
      title: title || "{{ .Event.id }}",
    },
  }, { lineWidth: 0 });
  assertValid(id, source, "the trigger would be invalid");
  const file = triggerFiles.pathOf(id);
  if (triggerFiles.list().some((entry) => entry.id === id)) {
    throw conflict(`${file} already exists`, {
      details: { file },
      field: "id",
      hint: "Choose another id, or edit that file",
    });
  }
  changing(file, () => triggerFiles.write(id, source));
}

export function patchTrigger(
  triggerFiles: TriggerFiles,
  id: string,
  { version, ops }: Body<"trigger_patch">,
) {
  const entry = fileToChange(triggerFiles, id, version);
  const read = readUserFile(entry.file);
  const decoded = read.ok ? decodeText(read.bytes) : undefined;
  if (!decoded?.ok) throw faulty(`${entry.file} cannot be edited`, entry.errors);
  if (decoded.text !== entry.text) throw stale(triggerFiles.require(id));
  let text: string;
  try {
    text = applyOps(decoded.text, ops);
  } catch (error) {
    if (!(error instanceof VincentError)) throw error;
    throw faulty("the edit does not apply", [{ message: error.message }]);
  }
  const content = encodeText(text, decoded.encoding);
  assertValid(id, content, `the edit would leave ${entry.file} invalid`);
  changing(entry.file, () => triggerFiles.write(id, content));
}

export function writeTrigger(
  triggerFiles: TriggerFiles,
  id: string,
  { source, version, accept_dangers }: Body<"trigger_write">,
): void {
  const entry = fileToChange(triggerFiles, id, version);
  const read = readUserFile(entry.file);
  // Such a file was shown as empty.
  if (!read.ok || !decodeText(read.bytes).ok) {
    throw faulty(`${entry.file} cannot be edited`, entry.errors);
  }
  const content = encodeLike(source, read.bytes);
  assertValid(id, content, "not saved");
  const { written } = parseTrigger(content);
  // Enabling it, or making it valid, brings every dangerous value into force.
  const wasInForce = entry.trigger && (entry.trigger.enabled || !written.enabled);
  const dangers = dangersOf(triggerSchema().top_level, wasInForce ? entry.written : {}, written);
  if (dangers.length > 0 && !accept_dangers) {
    throw conflict(dangers.join("\n"), { details: { reason: "dangerous_values" } });
  }
  changing(entry.file, () => triggerFiles.write(id, content));
}

export function deleteTrigger(triggerFiles: TriggerFiles, id: string, version: string): void {
  const { file } = fileToChange(triggerFiles, id, version);
  changing(file, () => Deno.removeSync(file));
}

function fileToChange(triggerFiles: TriggerFiles, id: string, version: string): TriggerFile {
  const entry = triggerFiles.require(id);
  if (version !== entry.version) throw stale(entry);
  // Deleting one would set the other going, unseen.
  if (entry.twins) throw faulty(`trigger "${id}" cannot be changed`, entry.errors.slice(0, 1));
  return entry;
}

/** A refusal that carries its findings for programs too. */
export function faulty(what: string, errors: readonly Finding[]): VincentError {
  const details = { errors: JSON.stringify(errors) };
  return invalid(`${what}: ${formatFindings(errors)}`, { details, field: errors[0]?.path });
}

function assertValid(id: string, source: string | Uint8Array, what: string): void {
  const { errors } = parseTrigger(source, id + EXTENSION);
  if (errors.length > 0) throw faulty(what, errors);
}

function stale({ file, version }: TriggerFile): VincentError {
  return conflict(`${file} has changed since it was read`, {
    details: { version, file },
    hint: "Read the trigger again, and make the change on that version",
  });
}

function changing(file: string, change: () => void): void {
  try {
    change();
  } catch (cause) {
    throw invalid(`cannot change ${file}: ${messageOf(cause)}`, { details: { file }, cause });
  }
}

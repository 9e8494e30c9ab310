// A workflow's file as a whole, for an editor. Only a file that the registry lists can be named.
import { conflict, invalid, messageOf, notFound } from "../base/errors.ts";
import type { Written } from "../contract/workflows.ts";
import { replaceKeepingMode } from "../disk/write.ts";
import type { Entry } from "../registry/entry.ts";
import type { ProjectRef, Registry } from "../registry/registry.ts";
import { formatFinding, formatFindings } from "../workflow/finding.ts";
import { parseWorkflow, type Rules } from "../workflow/parse.ts";
import { decodeText, encodeLike } from "../yaml/encoding.ts";
import { assertNameFree, bytesOf, scopeEntries, written } from "./files.ts";

interface FileRequest {
  file: string;
  project?: ProjectRef;
}

export function readWorkflowFile(registry: Registry, request: FileRequest) {
  const entry = requireFile(registry, request);
  // A file that cannot be read has no source, and must not look empty.
  const decoded = decodeText(bytesOf(entry));
  if (!decoded.ok) throw invalid(`${request.file}: ${formatFinding(decoded.fault)}`);
  return { source: entry.source, version: entry.version! };
}

export function writeWorkflowFile(
  registry: Registry,
  rules: Rules,
  request: FileRequest & { source: string; version: string },
): Written {
  const { file, source } = request;
  const entry = requireVersion(registry, request);
  const content = encodeLike(source, bytesOf(entry));
  const { workflow, errors } = parseWorkflow(content, rules);
  if (!workflow) {
    const details = { errors: JSON.stringify(errors) };
    throw invalid(`not saved: ${formatFindings(errors)}`, { details, field: "source" });
  }
  const home = entry.scope === "project" ? request.project : undefined;
  assertNameFree(workflow.name, scopeEntries(registry, home).filter((each) => each.file !== file));
  replaceKeepingMode(file, content);
  return written(registry, file, home);
}

export function deleteWorkflowFile(
  registry: Registry,
  request: FileRequest & { version: string },
): void {
  requireVersion(registry, request);
  try {
    Deno.removeSync(request.file);
  } catch (cause) {
    throw invalid(`cannot delete ${request.file}: ${messageOf(cause)}`, { cause });
  }
}

function requireFile(registry: Registry, { file, project }: FileRequest): Entry {
  const entry = registry.findFile(file, project);
  if (!entry) throw notFound(`there is no workflow file ${file}`);
  return entry;
}

function requireVersion(registry: Registry, request: FileRequest & { version: string }): Entry {
  const entry = requireFile(registry, request);
  const { file } = request;
  if (entry.version === request.version) return entry;
  throw conflict(`${file} has changed since it was read`, {
    details: { version: entry.version!, file },
    hint: "Look at it again, and make the change on that version",
  });
}
